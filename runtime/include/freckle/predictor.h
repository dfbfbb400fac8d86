// Keypoints in still images. For video, see tracker.h.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "freckle/face.h"
#include "freckle/finder.h"
#include "freckle/image.h"
#include "freckle/model.h"

namespace freckle {

struct PredictorOptions {
  float min_face_width = 40;       // Pixels.
  float field_of_view = 60;        // Degrees across the image's longer side, for the head pose.
  std::optional<float> min_score;  // The least score of a face; without it, the model's own.
};

// For one thread at a time.
class Predictor {
 public:
  // Without `finder` it uses the model's own, which only find() needs.
  explicit Predictor(const Model& model, PredictorOptions options = {},
                     std::unique_ptr<Finder> finder = nullptr);
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;
  ~Predictor();

  // Every face in the image, largest first.
  std::vector<Face> find(const ImageView& image);

  // The face that `square` frames, whatever its score. Placement::whole suits Kaggle's images.
  Face predict(const ImageView& image, const Placement& square);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace freckle
