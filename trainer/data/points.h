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

// `landmarks` holds all 68 or none.
AllPoints all_points(const Shape& keypoints, std::span<const Point> landmarks,
                     const std::optional<Pupils>& pupils);
AllPoints all_points(const LabelledFace& face);
AllPoints all_points(const Face& face);

// From the 15 keypoints or the 68 landmarks.
AllPoints all_points_from(std::span<const Point> points);

}  // namespace freckle::train
