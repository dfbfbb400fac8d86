// What the two NEON paths share. `Isa` only keeps each file's copy apart.
#pragma once

#include <arm_neon.h>

#include "freckle/model_spec.h"
#include "kernels/vector.h"

namespace freckle::kernels {

template <class Isa>
struct NeonVectors : Vectors<4> {
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = sizeof(void*) == 8 ? 4 : 2;  // 32 registers, or 16.

  static Words load_quartets(const std::uint32_t* words, const std::uint32_t* at) {
    return load<Isa, Words>(words + *at);
  }

  static void store_bytes(std::uint8_t* out, Floats values) {
    // The conversion makes NaN and negative numbers 0, and the narrowing saturates.
    const uint16x4_t levels =
        vmin_u16(vqmovn_u32(vcvtq_u32_f32(float32x4_t(values))), vdup_n_u16(kMaxActivation));
    store<Isa>(out, vget_lane_u32(uint32x2_t(vmovn_u16(vcombine_u16(levels, levels))), 0));
  }

  class Strided {
   public:
    explicit Strided(int step) : step_(step), shuffle_(uint8x16_t(strided_shuffle<Isa>(step, 4))) {}

    Words operator()(const std::uint8_t* bytes) const {
      if (step_ > 4) return load_lane_by_lane<Isa>(bytes, step_);
#ifdef __aarch64__
      return Words(vqtbl1q_u8(vld1q_u8(bytes), shuffle_));
#else
      const uint8x8x2_t table = {vld1_u8(bytes), vld1_u8(bytes + 8)};
      return Words(vcombine_u8(vtbl2_u8(table, vget_low_u8(shuffle_)),
                               vtbl2_u8(table, vget_high_u8(shuffle_))));
#endif
    }

   private:
    int step_;
    uint8x16_t shuffle_;
  };
};

}  // namespace freckle::kernels
