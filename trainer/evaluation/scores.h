// Compares predictions with labels. Running a model happens in outcomes.h.
#pragma once

#include <optional>
#include <span>

#include "freckle/face.h"
#include "trainer/data/face_set.h"
#include "trainer/evaluation/bootstrap.h"

namespace freckle::train {

struct Outcome {
  LabelledFace truth;
  std::optional<Face> prediction;  // Empty if the face was not found.
};

struct Box {
  Point centre;
  Point size;
};

// Of the labelled points, of which there must be one.
Box bounding_box(const Shape& shape);

// Whether both outer eye corners are labelled, and apart.
bool has_error_unit(const Shape& truth);

// The normalised error: the mean distance over the labelled points, as a percentage of the outer
// eye distance. NaN without that unit.
double error_percent(const Shape& truth, const Shape& predicted);

struct Accuracy {
  Estimate rmse;   // Kaggle's: in pixels, over every labelled coordinate.
  Estimate error;  // Normalised, in percent.
};

// Whether the expected error tells the truth. Both errors are normalised, or large faces alone
// would pass for uncertain ones.
struct Honesty {
  double top_over_bottom_tenth = 0;  // Real error of the points ranked by expected error.
  double expected_over_real = 0;     // Of the means.
};

// All but `found_percent` are over the faces that were found.
struct Scores {
  int faces = 0;
  int faces_without_unit = 0;  // They count in the RMSE alone.
  Estimate found_percent;
  Estimate above_10_percent;  // The percentage of faces whose error is above 10%.
  Accuracy overall;
  PerKeypoint<Accuracy> keypoints;
  std::optional<Honesty> honesty;
};

Accuracy accuracy_of(std::span<const Outcome> outcomes);
Scores scores_of(std::span<const Outcome> outcomes);

}  // namespace freckle::train
