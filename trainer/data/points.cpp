#include "trainer/data/points.h"

#include <algorithm>
#include <map>

#include "trainer/data/text.h"

namespace freckle::train {

std::string name_of_point(int point) {
  return point < kKeypointCount ? std::string(kKeypointNames[point])
                                : point_name(point - kFirstLandmark);
}

std::optional<int> point_named(std::string_view name) {
  static const auto points = [] {
    std::map<std::string, int> all;
    for (int point = 0; point < kPointCount; ++point) all[simplified(name_of_point(point))] = point;
    return all;
  }();
  const auto found = points.find(simplified(name));
  return found == points.end() ? std::nullopt : std::optional(found->second);
}

AllPoints all_points(const Shape& keypoints, std::span<const Point> landmarks,
                     const std::optional<Pupils>& pupils) {
  AllPoints points = kNoPoints;
  std::ranges::copy(keypoints, points.begin());
  std::ranges::copy(landmarks, points.begin() + kFirstLandmark);
  if (pupils) {
    points[kFirstPupil] = pupils->left;
    points[kFirstPupil + 1] = pupils->right;
  }
  return points;
}

AllPoints all_points(const LabelledFace& face) {
  return all_points(face.keypoints, face.landmarks, face.pupils);
}

AllPoints all_points(const Face& face) {
  return all_points(face.keypoints, face.landmarks ? *face.landmarks : std::span<const Point>(),
                    face.pupils);
}

AllPoints all_points_from(std::span<const Point> points) {
  AllPoints all = kNoPoints;
  std::ranges::copy(points, all.begin() + (points.size() == kKeypointCount ? 0 : kFirstLandmark));
  return all;
}

}  // namespace freckle::train
