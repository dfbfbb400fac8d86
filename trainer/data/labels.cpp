#include "trainer/data/labels.h"

#include <algorithm>

namespace freckle::train {

void Label::set_points(std::vector<Point> points) {
  if (points.size() == keypoints.size()) {
    std::ranges::copy(points, keypoints.begin());
    return;
  }
  keypoints = keypoints_from_landmarks(points);
  if (std::ranges::all_of(points, is_labelled)) landmarks = std::move(points);
}

}  // namespace freckle::train
