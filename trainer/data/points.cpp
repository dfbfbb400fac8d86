#include "trainer/data/points.h"

#include <algorithm>
#include <map>

#include "trainer/data/words.h"

namespace freckle::train {
namespace {

constexpr float kEyeCorner = kRoughEyeDistance / 2;

// clang-format off
constexpr MeanShape kRoughMean = {{
    {0.375F, -0.21F}, {-0.375F, -0.21F},                                                  // Eyes.
    {0.23F, -0.2F}, {kEyeCorner, -0.2F}, {-0.23F, -0.2F}, {-kEyeCorner, -0.2F},           // Corners.
    {0.17F, -0.39F}, {0.67F, -0.37F}, {-0.17F, -0.39F}, {-0.67F, -0.37F},                 // Brows.
    {0, 0.2F}, {0.32F, 0.59F}, {-0.32F, 0.59F}, {0, 0.53F}, {0, 0.74F}}};  // Nose and mouth.
// clang-format on

}  // namespace

std::optional<Placement> rough_square(const Shape& keypoints) {
  if (std::ranges::count_if(keypoints, is_labelled) < 2) return std::nullopt;
  const Placement square = fit_square(kRoughMean, keypoints, SquareSize::kSpread);
  return square.half_width() > 0 ? std::optional(square) : std::nullopt;
}

Point from_file(const LabelledFace& face, Point point) {
  const CropPoint in_image = face.in_file.to_crop(point);
  return {in_image.x, in_image.y};
}

int twin_of(int point) {
  return point < kKeypointCount ? kMirroredKeypoint[point]
                                : kFirstLandmark + mirrored_point(point - kFirstLandmark);
}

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

}  // namespace freckle::train
