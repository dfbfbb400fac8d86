// 64-bit Arm with the dot product: Raspberry Pi 5, Apple silicon.
#include "kernels/kernel_table.h"
#include "kernels/neon_vectors.h"

namespace freckle {
namespace {

struct NeonDot : kernels::NeonVectors<NeonDot> {
  static constexpr bool kSplitsGroups = false;

  // The instruction is signed, which 7-bit activations do not notice.
  static int8x16_t broadcast(const std::uint8_t* inputs) {
    return int8x16_t(vdupq_n_u32(kernels::load<NeonDot, std::uint32_t>(inputs)));
  }

  static Ints dot(Ints sums, int8x16_t inputs, Ints weights) {
    return Ints(vdotq_s32(int32x4_t(sums), inputs, int8x16_t(weights)));
  }
};

}  // namespace

const Kernels kNeonDotKernels = kernels::kTable<NeonDot>;

}  // namespace freckle
