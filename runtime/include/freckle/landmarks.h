// iBUG's 68 points, in the order that 300-W and dlib use, and how the 15 keypoints follow from
// them.
#pragma once

#include <array>
#include <span>

#include "freckle/keypoints.h"

namespace freckle {

inline constexpr int kLandmarkCount = 68;

using Landmarks = std::array<Point, kLandmarkCount>;

// What each landmark becomes in a mirror.
inline constexpr std::array<int, kLandmarkCount> kMirroredLandmark = {
    16, 15, 14, 13, 12, 11, 10, 9,  8,  7,  6,  5,  4, 3, 2, 1, 0,  // Jaw.
    26, 25, 24, 23, 22, 21, 20, 19, 18, 17,                         // Brows.
    27, 28, 29, 30, 35, 34, 33, 32, 31,                             // Nose.
    45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40,                 // Eyes.
    54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55,                 // Outer lips.
    64, 63, 62, 61, 60, 67, 66, 65};                                // Inner lips.

// The landmark that each keypoint is. The eyes' centres are none.
inline constexpr PerKeypoint<int> kLandmarkOfKeypoint = {-1, -1, 42, 45, 39, 36, 22, 26,
                                                         21, 17, 30, 54, 48, 51, 57};

// `landmarks` holds all 68. An eye's centre is the mean of its outline.
inline Shape keypoints_from_landmarks(std::span<const Point> landmarks) {
  const auto eye_centre = [&](int first) {
    Point sum;
    for (const Point point : landmarks.subspan(first, 6)) sum += point;
    return (1.0F / 6) * sum;
  };
  Shape shape{eye_centre(42), eye_centre(36)};
  for (int k = kLeftEyeInnerCorner; k < kKeypointCount; ++k) {
    shape[k] = landmarks[kLandmarkOfKeypoint[k]];
  }
  return shape;
}

}  // namespace freckle
