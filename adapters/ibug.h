// From iBUG's 68 points, which 300-W and dlib use, to freckle's 15.
#pragma once

#include <numeric>
#include <span>

#include "freckle/keypoints.h"

namespace freckle::adapters {

inline constexpr int kIbugPointCount = 68;

// `points` has all 68. They do not mark the pupils, so an eye's centre is the middle of its lids.
inline Shape keypoints_from_ibug(std::span<const Point> points) {
  const auto eye = [&](int first) {
    const auto lids = points.subspan(first, 6);
    return (1.0F / 6) * std::accumulate(lids.begin(), lids.end(), Point{});
  };
  return {eye(42),    eye(36),    points[42], points[45], points[39],
          points[36], points[22], points[26], points[21], points[17],
          points[30], points[54], points[48], points[51], points[57]};
}

}  // namespace freckle::adapters
