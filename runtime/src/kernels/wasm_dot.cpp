// WebAssembly with relaxed SIMD's dot product. A browser that lacks it refuses the whole module, so
// this file is linked into a second one.
#include "kernels/kernel_table.h"
#include "kernels/wasm_vectors.h"

namespace freckle {
namespace {

// "Relaxed" results depend on the CPU only for operands that never come here: activations above
// 127, and floats that are NaN or out of range.
struct WasmDot : kernels::WasmVectors<WasmDot> {
  static constexpr bool kSplitsGroups = false;

  // Not the dot product that sums in 32 bits, which V8 makes five instructions of without VNNI.
  static Shorts dot(Shorts sums, Words inputs, Ints weights) {
    return sums + Shorts(on_halves(wasm_i16x8_relaxed_dot_i8x16_i7x16, weights, inputs));
  }

  static Ints widen(Shorts sums) { return on_halves(wasm_i32x4_extadd_pairwise_i16x8, sums); }

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return sums + widen(dot(Shorts{}, inputs, weights));
  }

  static Ints truncate(Ints floats) { return on_halves(wasm_i32x4_relaxed_trunc_f32x4, floats); }
};

}  // namespace

const Kernels kWasmDotKernels = kernels::kTable<WasmDot>;

}  // namespace freckle
