// The points that pictures and label files hold, and the lines that join them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "freckle/face.h"

namespace freckle::app {

using Line = std::array<int, 2>;  // The indices of its ends.

// The 68 landmarks if all points are wanted and the face has them, or else the 15 keypoints.
inline std::span<const Point> points_of(const Face& face, bool all_points) {
  if (all_points && face.landmarks) return *face.landmarks;
  return face.keypoints;
}

// `count` is that of points_of().
inline std::vector<Line> lines_between(std::size_t count) {
  if (count == kKeypointCount) {
    return {{kLeftEyebrowInnerEnd, kLeftEyebrowOuterEnd},
            {kRightEyebrowInnerEnd, kRightEyebrowOuterEnd},
            {kLeftEyeInnerCorner, kLeftEyeCenter},
            {kLeftEyeCenter, kLeftEyeOuterCorner},
            {kRightEyeInnerCorner, kRightEyeCenter},
            {kRightEyeCenter, kRightEyeOuterCorner},
            {kMouthLeftCorner, kMouthCenterTopLip},
            {kMouthCenterTopLip, kMouthRightCorner},
            {kMouthRightCorner, kMouthCenterBottomLip},
            {kMouthCenterBottomLip, kMouthLeftCorner}};
  }
  // Where the jaw, the brows, the nose's bridge and base, the eyes and the lips start.
  constexpr std::array kStarts = {0, 17, 22, 27, 31, 36, 42, 48, 60, kLandmarkCount};
  constexpr int kFirstLoop = 36;
  std::vector<Line> lines;
  for (std::size_t part = 0; part + 1 < kStarts.size(); ++part) {
    const int last = kStarts[part + 1] - 1;
    for (int i = kStarts[part]; i < last; ++i) lines.push_back({i, i + 1});
    if (kStarts[part] >= kFirstLoop) lines.push_back({last, kStarts[part]});
  }
  return lines;
}

}  // namespace freckle::app
