// What freckle reports about one face. Fields that the model cannot give are empty.
#pragma once

#include <optional>

#include "freckle/keypoints.h"

namespace freckle {

// All angles are zero for an upright head that faces the image's plane. See head_pose.h.
struct HeadPose {
  float yaw = 0;    // Degrees. Positive when the subject turns to their left, the image's right.
  float pitch = 0;  // Positive when they look up.
  float roll = 0;   // Positive when the head leans clockwise in the image.
  float x = 0;      // Centimetres from the camera to between the eyes: to the image's right,
  float y = 0;      // down,
  float z = 0;      // and away.
};

struct Face {
  int id = 0;  // From 1. A tracker keeps it for as long as it follows the face.
  Shape keypoints;
  std::optional<float> score;                        // The probability that this is a face.
  std::optional<PerKeypoint<float>> expected_error;  // Mean distance from the truth, in pixels.
  std::optional<HeadPose> pose;
};

}  // namespace freckle
