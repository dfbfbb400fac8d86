// Which points a labelling tool's parts are, from what a whole file calls them.
#pragma once

#include <set>
#include <string_view>

#include "trainer/data/place.h"

namespace freckle::train {

// Parts have the names of points.h, or numbers from 0 or from 1: of the 15 keypoints, or of some or
// all of iBUG's 68. Any face may lack parts, so only the whole file tells which.
class PartNames {
 public:
  // Both throw Error for names that mean no points, or could mean several.
  void add(std::string_view name, const Place& place);
  void settle(const Place& place);

  // For a name that was added, once they are settled.
  [[nodiscard]] int point_of(std::string_view name) const;

 private:
  [[nodiscard]] bool are_landmarks_from(int first) const;

  std::set<int> numbers_;
  bool has_names_ = false;
  int point_of_zero_ = 0;
};

}  // namespace freckle::train
