// What the two NEON paths share. `Isa` only keeps each file's copy apart.
#pragma once

#include <arm_neon.h>

#include "kernels/vector.h"

namespace freckle::kernels {

template <class Isa>
struct NeonVectors : Vectors<4> {
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = sizeof(void*) == 8 ? 4 : 2;  // 32 registers, or 16.

  static void store_bytes(std::uint8_t* out, Ints values) {
    const int16x4_t shorts = vmovn_s32(int32x4_t(values));
    store<Isa>(out, vget_lane_u32(uint32x2_t(vmovn_s16(vcombine_s16(shorts, shorts))), 0));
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
