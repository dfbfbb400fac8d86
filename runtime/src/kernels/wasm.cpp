// WebAssembly's 128-bit SIMD, which every current browser has.
#include "kernels/kernel_table.h"
#include "kernels/wasm_vectors.h"

namespace freckle {
namespace {

struct Wasm : kernels::WasmVectors<Wasm> {
  static constexpr bool kSplitsGroups = true;

  // It multiplies nothing narrower than 16 bits.
  struct Pairs {
    v128_t first;   // Inputs 0 and 1, four times.
    v128_t second;  // Inputs 2 and 3.
  };

  static Pairs broadcast(const std::uint8_t* inputs) {
    const v128_t group = wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(inputs));
    return {wasm_i32x4_shuffle(group, group, 0, 0, 0, 0),
            wasm_i32x4_shuffle(group, group, 1, 1, 1, 1)};
  }

  static Ints dot(Ints sums, Pairs inputs, Ints weights) {
    const auto products = [](v128_t pair, v128_t bytes) {
      return join(wasm_i32x4_dot_i16x8(pair, wasm_i16x8_extend_low_i8x16(bytes)),
                  wasm_i32x4_dot_i16x8(pair, wasm_i16x8_extend_high_i8x16(bytes)));
    };
    return sums + products(inputs.first, low(weights)) + products(inputs.second, high(weights));
  }

  // For inputs that differ from lane to lane, even and odd bytes go apart.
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
