#include "trainer/data/part_names.h"

#include <algorithm>
#include <string>

#include "trainer/data/points.h"
#include "trainer/data/words.h"

namespace freckle::train {

void PartNames::add(std::string_view name, const Place& place) {
  if (const std::optional<int> number = parse_count(trimmed(name))) {
    numbers_.insert(*number);
  } else if (point_named(name)) {
    has_names_ = true;
  } else {
    place.fail("the part's name is " + cited(name) +
               ", not a number or a point's name such as nose_tip, landmark_8 or left_pupil");
  }
}

// People label both sides of a face, so the right origin is the one that gives each part its twin.
bool PartNames::are_landmarks_from(int first) const {
  constexpr int kLastOfJaw = 16;  // The jaw alone gives no keypoint.
  constexpr int kLastOfEyes = 47;
  const int lowest = *numbers_.begin() - first;
  const int highest = *numbers_.rbegin() - first;
  if (lowest < 0 || highest >= kLandmarkCount || highest <= kLastOfJaw) return false;
  if (highest == kLandmarkCount - 1 && (first == 1 || lowest == 0)) return true;
  const bool is_another_scheme = std::ssize(numbers_) == highest + 1 && highest < kLastOfEyes;
  return !is_another_scheme && std::ranges::all_of(numbers_, [&](int number) {
    return numbers_.contains(kMirroredLandmark[number - first] + first);
  });
}

void PartNames::settle(const Place& place) {
  if (numbers_.empty()) return;
  if (has_names_) place.fail("some parts are numbered and some named; keep to one way");
  const int lowest = *numbers_.begin();
  const int highest = *numbers_.rbegin();
  for (const int first : {0, 1}) {
    if (lowest >= first && highest == kKeypointCount - 1 + first) {
      point_of_zero_ = -first;
      return;
    }
  }
  // Where the last part is 67, they count from 0 unless only counting from 1 pairs them.
  const bool from_one = are_landmarks_from(1);
  const bool from_zero = are_landmarks_from(0) || (highest == kLandmarkCount - 1 && !from_one);
  if (from_zero == from_one) {
    place.fail("its parts are numbered from " + std::to_string(lowest) + " to " +
               std::to_string(highest) +
               ", which does not tell which points they are; name them, as nose_tip or "
               "landmark_30 (iBUG's, counted from 0)");
  }
  point_of_zero_ = from_one ? kFirstLandmark - 1 : kFirstLandmark;
}

int PartNames::point_of(std::string_view name) const {
  const std::optional<int> number = parse_count(trimmed(name));
  return number ? *number + point_of_zero_ : point_named(name).value();
}

}  // namespace freckle::train
