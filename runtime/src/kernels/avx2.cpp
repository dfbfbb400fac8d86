// x86 since Haswell and Zen.
#include <immintrin.h>

#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct Avx2 : kernels::Vectors<8> {
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = 2;
  static constexpr bool kSplitsGroups = false;

  static __m256i broadcast(const std::uint8_t* inputs) {
    return _mm256_set1_epi32(kernels::load<Avx2, int>(inputs));
  }

  static Ints dot(Ints sums, __m256i inputs, Ints weights) {
    // maddubs saturates at 32767, which two products of 7-bit activations never reach.
    const __m256i pairs = _mm256_maddubs_epi16(inputs, __m256i(weights));
    return sums + Ints(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  }

  static void store_bytes(std::uint8_t* out, Floats values) {
    // NaN passes the minimum and converts to a negative number, which the packing makes 0.
    const __m256i levels = _mm256_cvttps_epi32(_mm256_min_ps(Floats{} + kMaxActivation, values));
    const __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));
    _mm_storeu_si64(out, _mm_packus_epi16(shorts, shorts));
  }

  // A shuffle reaches 16 bytes, which hold four lanes up to a step of 4, and two up to 12.
  class Strided {
   public:
    explicit Strided(int step)
        : step_(step), shuffle_(__m256i(kernels::strided_shuffle<Avx2>(step, step <= 4 ? 4 : 2))) {}

    Words operator()(const std::uint8_t* bytes) const {
      if (step_ <= 4) return Words(halves(bytes));
      if (step_ <= 12) {
        return Words(_mm256_blend_epi32(halves(bytes), halves(bytes + 2 * step_), 0b11001100));
      }
      return kernels::load_lane_by_lane<Avx2>(bytes, static_cast<int>(step_));
    }

   private:
    __m256i halves(const std::uint8_t* bytes) const {
      return _mm256_shuffle_epi8(_mm256_set_m128i(kernels::load<Avx2, __m128i>(bytes + 4 * step_),
                                                  kernels::load<Avx2, __m128i>(bytes)),
                                 shuffle_);
    }

    std::ptrdiff_t step_;
    __m256i shuffle_;
  };
};

}  // namespace

const Kernels kAvx2Kernels = kernels::kTable<Avx2>;

}  // namespace freckle
