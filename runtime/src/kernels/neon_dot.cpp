// 64-bit Arm with the dot product: Raspberry Pi 5, Apple silicon.
#include "kernels/kernel_table.h"
#include "kernels/neon_vectors.h"

namespace freckle {
namespace {

struct NeonDot : kernels::NeonVectors<NeonDot> {
  static constexpr bool kSplitsGroups = false;

  // The instruction is signed, which 7-bit activations do not notice.
  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return Ints(vdotq_s32(int32x4_t(sums), int8x16_t(inputs), int8x16_t(weights)));
  }
};

}  // namespace

const Kernels kNeonDotKernels = kernels::kTable<NeonDot>;

}  // namespace freckle
