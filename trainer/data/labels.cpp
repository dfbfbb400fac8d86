#include "trainer/data/labels.h"

#include <algorithm>

namespace freckle::train {

void Label::set_points(const AllPoints& points) {
  const std::span<const Point> given = std::span(points).subspan(kFirstLandmark, kLandmarkCount);
  if (std::ranges::any_of(given, is_labelled)) landmarks.assign(given.begin(), given.end());
  keypoints = keypoints_from_landmarks(given);
  for (int k = 0; k < kKeypointCount; ++k) {
    if (is_labelled(points[k])) keypoints[k] = points[k];
  }
  pupils = {points[kFirstPupil], points[kFirstPupil + 1]};
}

void Label::apply_to(LabelledFace& face) const {
  const auto replace = [&](Point& old, Point label) {
    if (!is_labelled(label)) return;
    const CropPoint in_image = face.in_file.to_crop(label);
    old = {in_image.x, in_image.y};
  };
  if (!landmarks.empty()) face.landmarks.resize(kLandmarkCount, kUnlabelled);
  for (std::size_t i = 0; i < landmarks.size(); ++i) replace(face.landmarks[i], landmarks[i]);
  for (int k = 0; k < kKeypointCount; ++k) {
    replace(face.keypoints[k], keypoints[k]);
    const int landmark = kLandmarkOfKeypoint[k];
    if (landmark >= 0 && !face.landmarks.empty()) face.landmarks[landmark] = face.keypoints[k];
  }
  replace(face.pupils.left, pupils.left);
  replace(face.pupils.right, pupils.right);
  if (axes) face.axes = axes;
  for (int i = 0; i < kValueCount; ++i) {
    if (!std::isnan(values[i])) face.values[i] = values[i];
  }
}

}  // namespace freckle::train
