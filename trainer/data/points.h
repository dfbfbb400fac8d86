// One numbering for every point that a face can have: the keypoints, then the extra points.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "trainer/data/face_set.h"

namespace freckle::train {

inline constexpr int kFirstLandmark = kKeypointCount;
inline constexpr int kFirstPupil = kFirstLandmark + kLeftPupil;
inline constexpr int kPointCount = kKeypointCount + kExtraPointCount;

using AllPoints = std::array<Point, kPointCount>;  // NaN where a point is missing.
inline constexpr auto kNoPoints = filled_with<AllPoints>(kUnlabelled);

// Such as "nose_tip", "landmark_8" or "left_pupil".
std::string name_of_point(int point);
// Whatever the name's case and punctuation.
std::optional<int> point_named(std::string_view name);

// From the pixels of the face's file to those of its image.
Point from_file(const LabelledFace& face, Point point);

// What a point becomes in a mirror.
int twin_of(int point);

// `landmarks` holds all 68 or none.
AllPoints all_points(const Shape& keypoints, std::span<const Point> landmarks,
                     const std::optional<Pupils>& pupils);
AllPoints all_points(const LabelledFace& face);
AllPoints all_points(const Face& face);

// The face's square by a rough mean shape, for code that has no model. Empty unless two keypoints
// are labelled, and apart.
std::optional<Placement> rough_square(const Shape& keypoints);

// The outer eye distance, in half-widths of that square.
inline constexpr float kRoughEyeDistance = 1.04F;

}  // namespace freckle::train
