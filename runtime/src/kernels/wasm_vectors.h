// What the two WebAssembly paths share. `Isa` only keeps each file's copy apart.
#pragma once

#include <wasm_simd128.h>

#include "freckle/model_spec.h"
#include "kernels/vector.h"

namespace freckle::kernels {

// A vector is two of WebAssembly's, which halves the cost of every loop and store round them.
template <class Isa>
struct WasmVectors : Vectors<8> {
  // The browser may have only x86's 16 registers to give.
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = 1;

  static v128_t low(auto v) { return __builtin_shufflevector(Ints(v), Ints(v), 0, 1, 2, 3); }
  static v128_t high(auto v) { return __builtin_shufflevector(Ints(v), Ints(v), 4, 5, 6, 7); }
  static Ints join(v128_t a, v128_t b) {
    return __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7);
  }
  static Ints on_halves(auto instruction, auto... operands) {
    return join(instruction(low(operands)...), instruction(high(operands)...));
  }

  static Words load_quartets(const std::uint32_t* words, const std::uint32_t* at) {
    return Words(join(wasm_v128_load(words + at[0]), wasm_v128_load(words + at[4])));
  }

  static void store_bytes(std::uint8_t* out, Floats values) {
    // The maximum gives its first operand for NaN.
    const Ints positive = on_halves(wasm_f32x4_pmax, Floats{}, values);
    const Ints levels =
        Isa::truncate(on_halves(wasm_f32x4_pmin, positive, Floats{} + kMaxActivation));
    const v128_t shorts = wasm_i16x8_narrow_i32x4(low(levels), high(levels));
    wasm_v128_store64_lane(out, wasm_u8x16_narrow_i16x8(shorts, shorts), 0);
  }

  class Strided {
   public:
    explicit Strided(int step) : step_(step), shuffle_(low(strided_shuffle<Isa>(step, 4))) {}

    Words operator()(const std::uint8_t* bytes) const {
      if (step_ > 4) return load_lane_by_lane<Isa>(bytes, step_);
      return Words(join(wasm_i8x16_swizzle(wasm_v128_load(bytes), shuffle_),
                        wasm_i8x16_swizzle(wasm_v128_load(bytes + 4 * step_), shuffle_)));
    }

   private:
    int step_;
    v128_t shuffle_;
  };
};

}  // namespace freckle::kernels
