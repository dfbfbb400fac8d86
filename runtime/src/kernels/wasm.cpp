// WebAssembly's 128-bit SIMD, which every current browser has.
#include "kernels/kernel_table.h"
#include "kernels/wasm_vectors.h"

namespace freckle {
namespace {

struct Wasm : kernels::WasmVectors<Wasm> {
  // It multiplies nothing narrower than 16 bits, so even and odd bytes go apart.
  static Ints dot(Ints sums, Words inputs, Ints weights) {
    const Shorts even = Shorts(on_halves([](v128_t v) { return wasm_i16x8_shl(v, 8); }, weights));
    return sums + on_halves(wasm_i32x4_dot_i16x8, even >> 8, Shorts(inputs) & 0xFF) +
           on_halves(wasm_i32x4_dot_i16x8, Shorts(weights) >> 8, Shorts(inputs) >> 8);
  }

  // Adding 2^23 leaves a whole number in the low bits. The saturating conversion is slow on x86.
  static Ints truncate(Ints floats) {
    return Ints(Floats(on_halves(wasm_f32x4_floor, floats)) + 0x1p23F) & 0xFF;
  }
};

}  // namespace

const Kernels kWasmKernels = kernels::kTable<Wasm>;

}  // namespace freckle
