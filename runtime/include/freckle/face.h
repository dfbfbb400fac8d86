// What freckle reports about one face. Fields that the model cannot give are empty.
#pragma once

#include <optional>

#include "freckle/expression.h"
#include "freckle/keypoints.h"
#include "freckle/landmarks.h"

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

// Upright, round the whole face from forehead to chin, in pixels. It can reach outside the image.
struct Box {
  float x = 0;  // Of the top left corner.
  float y = 0;
  float width = 0;
  float height = 0;
};

struct Pupils {
  Point left;  // The subject's.
  Point right;
};

// Where the eyes look, in degrees from where the head faces, with the signs of HeadPose.
struct Gaze {
  float yaw = 0;
  float pitch = 0;
};

struct Face {
  int id = 0;  // From 1. A tracker keeps it for as long as it follows the face.
  Shape keypoints;
  std::optional<float> score;                        // The probability that this is a face.
  std::optional<PerKeypoint<float>> expected_error;  // Mean distance from the truth, in pixels.
  std::optional<HeadPose> pose;
  Box box;
  std::optional<Landmarks> landmarks;
  std::optional<Pupils> pupils;
  std::optional<Gaze> gaze;
  std::optional<Expression> expression;
};

}  // namespace freckle
