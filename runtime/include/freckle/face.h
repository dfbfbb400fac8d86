// What freckle reports about one face. Fields that the model cannot give are empty.
#pragma once

#include <optional>

#include "freckle/keypoints.h"

namespace freckle {

struct HeadPose {
  float yaw = 0;  // Degrees.
  float pitch = 0;
  float roll = 0;
  float x = 0;  // Centimetres from the camera.
  float y = 0;
  float z = 0;
};

struct Face {
  int id = 0;  // From 1. A tracker keeps it for as long as it follows the face.
  Shape keypoints;
  std::optional<float> score;                        // The probability that this is a face.
  std::optional<PerKeypoint<float>> expected_error;  // Mean distance from the truth, in pixels.
  std::optional<HeadPose> pose;
};

}  // namespace freckle
