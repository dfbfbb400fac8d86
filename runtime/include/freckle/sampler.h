// The preprocessing that the runtime and the trainer share: cut a crop, then normalise it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "freckle/geometry.h"
#include "freckle/image.h"
#include "freckle/kernel_path.h"

namespace freckle {

struct Kernels;

// Coarse squares come from as few as a quarter of the taps, and are a little more blurred.
enum class Detail { kFine, kCoarse };

// Each output is the mean luma (0 to 255) over an upright square, from at most 64 taps however
// large the square is. A square that would leave the image is moved inside. It allocates only to
// grow its scratch.
class Sampler {
 public:
  explicit Sampler(KernelPath path = default_kernel_path());

  // Grows the scratch now for every square crop up to `side` pixels.
  void reserve(int side);

  // Starts to fetch a square crop's pixels, and returns at once. A new frame is in no cache, and a
  // crop's rows are too short for the hardware to foresee.
  static void prefetch(const ImageView& image, const Placement& placement, int side);

  // Fills `out` with `height` rows of `width` values.
  void crop(const ImageView& image, const Placement& placement, int width, int height,
            std::span<float> out, Detail detail = Detail::kFine);

  // The same for squares `footprint` pixels wide at any centres, which lets training warp a face.
  void sample(const ImageView& image, std::span<const Point> centres, float footprint,
              std::span<float> out);

  // The finder's input: a crop that is normalised locally.
  void crop_local_contrast(const ImageView& image, const Placement& placement, int width,
                           int height, std::span<float> out, Detail detail = Detail::kFine);

  // The paper's global contrast normalisation: zero mean and unit variance.
  void normalise(std::span<float> values) const;

  // Each value by its 7x7 neighbours. `out` is 6 smaller each way.
  void normalise_locally(std::span<const float> values, int width, std::span<float> out);

 private:
  struct Region;

  // A square at every sum of an offset and an origin.
  void average(const Region& region, std::span<const Point> offsets, std::span<const Point> origins,
               bool is_upright, float* out);

  const Kernels* kernels_;
  std::vector<Point> offsets_;
  std::vector<Point> origins_;
  std::vector<std::uint32_t> squares_;
  std::vector<std::uint32_t> columns_;
  std::vector<float> luma_;
  std::vector<float> window_sums_;
};

}  // namespace freckle
