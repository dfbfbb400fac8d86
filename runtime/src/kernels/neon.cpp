// Arm without the dot product, in 64 or 32 bits: Raspberry Pi 2 to 4.
#include "kernels/kernel_table.h"
#include "kernels/neon_vectors.h"

namespace freckle {
namespace {

struct Neon : kernels::NeonVectors<Neon> {
  static constexpr bool kSplitsGroups = true;

  // Inputs 0 and 1 four times, then inputs 2 and 3 four times.
  static int16x4x2_t broadcast(const std::uint8_t* inputs) {
    const auto group = int16x4_t(vdup_n_u32(kernels::load<Neon, std::uint32_t>(inputs)));
    return {vdup_lane_s16(group, 0), vdup_lane_s16(group, 1)};
  }

  static Ints dot(Ints sums, int16x4x2_t inputs, Ints weights) {
    // Two products fit 16 bits because activations have 7.
    int16x8_t pairs = vmull_s8(vget_low_s8(int8x16_t(weights)), int8x8_t(inputs.val[0]));
    pairs = vmlal_s8(pairs, vget_high_s8(int8x16_t(weights)), int8x8_t(inputs.val[1]));
    return Ints(vpadalq_s16(int32x4_t(sums), pairs));
  }

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    const auto split = [](auto vector) {
      return vuzp_s16(vget_low_s16(int16x8_t(vector)), vget_high_s16(int16x8_t(vector)));
    };
    const int16x4x2_t halves = split(weights);
    return dot(sums, split(inputs), Ints(vcombine_s16(halves.val[0], halves.val[1])));
  }
};

}  // namespace

const Kernels kNeonKernels = kernels::kTable<Neon>;

}  // namespace freckle
