// Faces for the tracker's parts, from no model.
#pragma once

#include <cmath>

#include "estimate.h"

namespace freckle {

inline constexpr float kFrame = 1.0F / 30;

// Keypoints on a ring, with the outer eye corners a half-width apart as on a real face.
inline MeanShape ring() {
  MeanShape mean;
  for (int k = 0; k < kKeypointCount; ++k)
    mean[k] = 0.5F * CropPoint{std::cos(1.0F * k), std::sin(1.0F * k)};
  mean[kLeftEyeOuterCorner] = {0.5F, -0.2F};
  mean[kRightEyeOuterCorner] = {-0.5F, -0.2F};
  return mean;
}

inline Estimate face_at(Point centre, float half_width = 100) {
  Estimate face;
  const MeanShape mean = ring();
  for (int k = 0; k < kKeypointCount; ++k) {
    face.keypoints[k] = Placement::square(centre, half_width).to_frame(mean[k]);
  }
  return face;
}

}  // namespace freckle
