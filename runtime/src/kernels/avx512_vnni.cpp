// x86 since Ice Lake and Zen 4: AVX-512 with VNNI and VBMI.
#include <immintrin.h>

#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct Avx512Vnni : kernels::Vectors<16> {
  static constexpr int kTilePixels = 8;
  static constexpr int kTileVectors = 2;
  static constexpr bool kSplitsGroups = false;

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return Ints(_mm512_dpbusd_epi32(__m512i(sums), __m512i(inputs), __m512i(weights)));
  }

  static Words load_quartets(const std::uint32_t* words, const std::uint32_t* at) {
    const auto quartet = [=](int lane) {
      return kernels::load<Avx512Vnni, __m128i>(words + at[lane]);
    };
    const __m512i two = _mm512_inserti32x4(_mm512_castsi128_si512(quartet(0)), quartet(4), 1);
    return Words(_mm512_inserti32x4(_mm512_inserti32x4(two, quartet(8), 2), quartet(12), 3));
  }

  static void store_bytes(std::uint8_t* out, Floats values) {
    // GCC 12 warns about the unmasked forms.
    const __m512 above = _mm512_maskz_max_ps(0xFFFF, values, Floats{});
    const Floats clamped = _mm512_maskz_min_ps(0xFFFF, above, Floats{} + kMaxActivation);
    const Ints levels = __builtin_convertvector(clamped, Ints);
    kernels::store<Avx512Vnni>(out, _mm512_maskz_cvtepi32_epi8(0xFFFF, __m512i(levels)));
  }

  // A shuffle reaches 128 bytes, which hold all lanes up to a step of 8, and half up to 16.
  class Strided {
   public:
    explicit Strided(int step)
        : step_(step),
          shuffle_(__m512i(kernels::strided_shuffle<Avx512Vnni>(step, step <= 8 ? 16 : 8))) {}

    Words operator()(const std::uint8_t* bytes) const {
      if (step_ <= 4) {
        return Words(_mm512_maskz_permutexvar_epi8(~0ULL, shuffle_, _mm512_loadu_si512(bytes)));
      }
      if (step_ <= 8) return Words(from_two(bytes));
      if (step_ <= 16) {
        return Words(_mm512_mask_blend_epi32(0xFF00, from_two(bytes), from_two(bytes + 8 * step_)));
      }
      return kernels::load_lane_by_lane<Avx512Vnni>(bytes, static_cast<int>(step_));
    }

   private:
    __m512i from_two(const std::uint8_t* bytes) const {
      return _mm512_permutex2var_epi8(_mm512_loadu_si512(bytes), shuffle_,
                                      _mm512_loadu_si512(bytes + 64));
    }

    std::ptrdiff_t step_;
    __m512i shuffle_;
  };
};

}  // namespace

const Kernels kAvx512VnniKernels = kernels::kTable<Avx512Vnni>;

}  // namespace freckle
