// What the two 256-bit x86 paths share. `Isa` only keeps each file's copy apart.
#pragma once

#include <immintrin.h>

#include "freckle/model_spec.h"
#include "kernels/vector.h"

namespace freckle::kernels {

template <class Isa>
struct Avx2Vectors : Vectors<8> {
  static constexpr int kTileVectors = 2;
  static constexpr bool kSplitsGroups = false;

  static Words load_quartets(const std::uint32_t* words, const std::uint32_t* at) {
    return Words(
        _mm256_set_m128i(load<Isa, __m128i>(words + at[4]), load<Isa, __m128i>(words + at[0])));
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
        : step_(step), shuffle_(__m256i(strided_shuffle<Isa>(step, step <= 4 ? 4 : 2))) {}

    Words operator()(const std::uint8_t* bytes) const {
      if (step_ <= 4) return Words(halves(bytes));
      if (step_ <= 12) {
        return Words(_mm256_blend_epi32(halves(bytes), halves(bytes + 2 * step_), 0b11001100));
      }
      return load_lane_by_lane<Isa>(bytes, static_cast<int>(step_));
    }

   private:
    __m256i halves(const std::uint8_t* bytes) const {
      return _mm256_shuffle_epi8(
          _mm256_set_m128i(load<Isa, __m128i>(bytes + 4 * step_), load<Isa, __m128i>(bytes)),
          shuffle_);
    }

    std::ptrdiff_t step_;
    __m256i shuffle_;
  };
};

}  // namespace freckle::kernels
