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

// Each output is the mean luma (0 to 255) over an upright square, from at most 64 taps however
// large the square is. Edge pixels extend outside the image. It allocates only to grow its scratch.
class Sampler {
 public:
  explicit Sampler(KernelPath path = default_kernel_path());

  // Fills `out` with `height` rows of `width` values.
  void crop(const ImageView& image, const Placement& placement, int width, int height,
            std::span<float> out);

  // The same for squares `footprint` pixels wide at any centres, which lets training warp a face.
  void sample(const ImageView& image, std::span<const Point> centres, float footprint,
              std::span<float> out);

  // The paper's global contrast normalisation: zero mean and unit variance.
  void normalise(std::span<float> values) const;

 private:
  const Kernels* kernels_;
};

}  // namespace freckle
