// iBUG's 68 points, which 300-W and dlib use, and how the 15 keypoints follow from them.
#pragma once

#include <array>
#include <span>

#include "freckle/keypoints.h"

namespace freckle::adapters {

inline constexpr int kIbugPointCount = 68;

// What each point becomes in a mirror.
inline constexpr std::array<int, kIbugPointCount> kMirroredIbugPoint = {
    16, 15, 14, 13, 12, 11, 10, 9,  8,  7,  6,  5,  4, 3, 2, 1, 0,  // Jaw.
    26, 25, 24, 23, 22, 21, 20, 19, 18, 17,                         // Brows.
    27, 28, 29, 30, 35, 34, 33, 32, 31,                             // Nose.
    45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40,                 // Eyes.
    54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55,                 // Outer lips.
    64, 63, 62, 61, 60, 67, 66, 65};                                // Inner lips.

// `points` holds all 68. They have no pupils, so an eye's centre is the mean of its outline.
inline Shape keypoints_from_ibug(std::span<const Point> points) {
  const auto eye_centre = [&](int first) {
    Point sum;
    for (const Point point : points.subspan(first, 6)) sum += point;
    return (1.0F / 6) * sum;
  };
  return {eye_centre(42), eye_centre(36), points[42], points[45], points[39],
          points[36],     points[22],     points[26], points[21], points[17],
          points[30],     points[54],     points[48], points[51], points[57]};
}

}  // namespace freckle::adapters
