// Any little-endian CPU, through the compiler's generic vectors.
#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct Portable : kernels::Vectors<4> {
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = 1;
  static constexpr bool kSplitsGroups = false;

  using Halves = std::uint16_t __attribute__((vector_size(16)));

  static Shorts dot(Shorts sums, Words inputs, Ints weights) {
    const Shorts even = Shorts(Halves(weights) << 8) >> 8;
    return sums + even * (Shorts(inputs) & 0xFF) + (Shorts(weights) >> 8) * (Shorts(inputs) >> 8);
  }

  static Ints widen(Shorts sums) { return (Ints(Words(sums) << 16) >> 16) + (Ints(sums) >> 16); }

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return sums + widen(dot(Shorts{}, inputs, weights));
  }

  static Words load_quartets(const std::uint32_t* words, const std::uint32_t* at) {
    return kernels::load<Portable, Words>(words + *at);
  }

  static void store_bytes(std::uint8_t* out, Floats values) {
    const Ints levels = __builtin_convertvector(
        kernels::clamp<Portable>(values, Floats{}, Floats{} + kMaxActivation), Ints);
    for (int lane = 0; lane < kLanes; ++lane) out[lane] = static_cast<std::uint8_t>(levels[lane]);
  }

  class Strided {
   public:
    explicit Strided(int step) : step_(step) {}
    Words operator()(const std::uint8_t* bytes) const {
      return kernels::load_lane_by_lane<Portable>(bytes, step_);
    }

   private:
    int step_;
  };
};

}  // namespace

const Kernels kPortableKernels = kernels::kTable<Portable>;

}  // namespace freckle
