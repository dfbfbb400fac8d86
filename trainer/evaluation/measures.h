// The arithmetic of the checks. Knows nothing of models or files. Each gives NaN for no data.
#pragma once

#include <span>
#include <vector>

#include "freckle/head_pose.h"

namespace freckle::train {

float median_of(std::vector<float> values);

// The area under the ROC curve: the chance that a positive outscores a negative.
double area_under_curve(std::span<const float> positives, std::span<const float> negatives);

// A head's axes in those of the same head as another source sees it.
Axes turn_between(const Axes& from, const Axes& to);

// The mean angle of the turns, in degrees, once their mean turn is taken away: sources disagree on
// which way a level head faces.
double mean_angle_less_offset(std::span<const Axes> turns);

struct FrameRun {
  int first = 0;
  int last = 0;
};

std::vector<FrameRun> runs_of(const std::vector<bool>& frames);

// Events that a detector called, against the true ones.
struct EventCounts {
  int called = 0;
  int real = 0;
  int matched = 0;

  // A call is matched if it overlaps a true event that no earlier call has claimed.
  void add(std::span<const FrameRun> calls, std::vector<FrameRun> truth);
  [[nodiscard]] double f1() const { return 2.0 * matched / (called + real); }
};

}  // namespace freckle::train
