// Compares predictions with labels. Running a model happens in outcomes.h.
#pragma once

#include <optional>
#include <span>

#include "freckle/face.h"
#include "freckle/model_spec.h"
#include "trainer/data/face_set.h"
#include "trainer/data/points.h"
#include "trainer/evaluation/bootstrap.h"

namespace freckle::train {

struct Outcome {
  LabelledFace truth;
  std::optional<Face> prediction;  // Empty if the face was not found.
};

struct Bounds {
  Point centre;
  Point size;
};

// Of the labelled points, of which there must be one.
Bounds bounding_box(const Shape& shape);

// The outer eye distance, or what the other keypoints imply where a corner has no label. NaN if
// fewer than two have one.
float error_unit(const Shape& truth);
inline bool has_error_unit(const Shape& truth) { return error_unit(truth) > 0; }

// The distance at each labelled keypoint, as a percentage of that unit.
Tally errors_of(const Shape& truth, const Shape& predicted);

// The normalised error: the mean of those. NaN without a unit.
double error_percent(const Shape& truth, const Shape& predicted);

struct Accuracy {
  Estimate rmse;   // Kaggle's: in pixels, over every labelled coordinate.
  Estimate error;  // Normalised, in percent.
  // The same, once each point's median offset is taken away: every set has its own habits.
  Estimate offset_free_error;
};

// Whether the expected error tells the truth. Both errors are normalised, or large faces alone
// would pass for uncertain ones.
struct Honesty {
  double top_over_bottom_tenth = 0;  // Real error of the points ranked by expected error.
  double expected_over_real = 0;     // Of the means.
  double expected_over_offset_free = 0;
};

// All but `found_percent` are over the faces that were found.
struct Scores {
  int faces = 0;
  int faces_without_unit = 0;  // They count in the RMSE alone.
  int faces_with_implied_unit = 0;
  Estimate found_percent;
  Estimate above_10_percent;  // The percentage of faces whose error is above 10%.
  Accuracy overall;
  PerKeypoint<Accuracy> keypoints;
  Accuracy landmarks;
  Accuracy pupils;
  // The median step from prediction to label, in the face's square. NaN where there is no pair.
  std::array<CropPoint, kPointCount> offsets;
  std::optional<Honesty> honesty;
};

// Of the keypoints, without the offset-free error.
Accuracy accuracy_of(std::span<const Outcome> outcomes);

// `model` defines the face's square.
Scores scores_of(std::span<const Outcome> outcomes, const ModelSpec& model);

}  // namespace freckle::train
