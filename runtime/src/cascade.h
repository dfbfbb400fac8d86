// Runs a model's stages on one face. Finding faces and following them happen elsewhere.
#pragma once

#include <optional>
#include <vector>

#include "freckle/face.h"
#include "freckle/model.h"
#include "freckle/profiler.h"
#include "freckle/sampler.h"

namespace freckle {

// For one thread at a time. Allocates only when it is built.
class Cascade {
 public:
  explicit Cascade(const Model& model);

  // One pass of the first stage: all keypoints roughly, and the score.
  Face locate(const ImageView& image, const Placement& square);

  // Repeats locate() from a rough square until it settles. Empty if no face is there. A model
  // without a score cannot tell, so it runs once and always gives a face.
  std::optional<Face> verify(const ImageView& image, const Placement& proposal);

  // The later stages.
  void refine(const ImageView& image, Face& face);

  [[nodiscard]] Placement square_of(const Shape& shape) const;

  void set_profiler(Profiler* profiler);
};

}  // namespace freckle
