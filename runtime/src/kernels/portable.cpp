// Any little-endian CPU, through the compiler's generic vectors.
#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct Portable : kernels::Vectors<4> {
  static constexpr int kTilePixels = 4;
  static constexpr int kTileVectors = 1;
  static constexpr bool kSplitsGroups = false;

  using Shorts = std::int16_t __attribute__((vector_size(16)));
  using Halves = std::uint16_t __attribute__((vector_size(16)));

  static Shorts broadcast(const std::uint8_t* inputs) {
    return Shorts(Words{} + kernels::load<Portable, std::uint32_t>(inputs));
  }

  static Ints dot(Ints sums, Shorts inputs, Ints weights) {
    const Shorts even = Shorts(Halves(weights) << 8) >> 8;
    const Shorts pairs = even * (inputs & 0xFF) + (Shorts(weights) >> 8) * (inputs >> 8);
    return sums + (Ints(Words(pairs) << 16) >> 16) + (Ints(pairs) >> 16);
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
