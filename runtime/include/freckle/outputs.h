// The vocabulary in which a model file says what its stages give, beyond the 15 keypoints. Programs
// that only use a model need face.h instead.
#pragma once

#include <array>
#include <limits>
#include <string>
#include <string_view>

#include "freckle/expression.h"
#include "freckle/landmarks.h"

namespace freckle {

// Extra points place no crop. They are the 68 landmarks, then these.
enum Pupil : int { kLeftPupil = kLandmarkCount, kRightPupil, kExtraPointCount };

// Values are the blendshapes, then these, in radians.
enum GazeValue : int { kGazeYaw = kBlendshapeCount, kGazePitch, kValueCount };

using ExtraPoints = std::array<Point, kExtraPointCount>;
using Values = std::array<float, kValueCount>;

inline constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

template <class Array>
constexpr Array filled_with(typename Array::value_type value) {
  Array array{};
  for (auto& each : array) each = value;
  return array;
}

inline constexpr auto kUnknownPoints = filled_with<ExtraPoints>({kUnknown, kUnknown});
inline constexpr auto kUnknownValues = filled_with<Values>(kUnknown);

// "landmark_0" to "landmark_67", "left_pupil" and "right_pupil".
std::string point_name(int point);
std::string_view value_name(int value);

constexpr int mirrored_point(int point) {
  return point < kLandmarkCount ? kMirroredLandmark[point] : kLeftPupil + kRightPupil - point;
}

// A mirror swaps the values whose names end in Left and Right, and reverses the gaze's yaw.
int mirrored_value(int value);
constexpr float sign_in_mirror(int value) { return value == kGazeYaw ? -1 : 1; }

}  // namespace freckle
