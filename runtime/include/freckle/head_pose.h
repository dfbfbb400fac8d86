// Where a head is and which way it faces, from its keypoints and an average head.
//
// The camera's axes are OpenCV's: x to the image's right, y down, z away from the camera. A head
// that looks back along z, upright, has the same axes. HeadPose (face.h) turns them by pitch, then
// yaw, then roll.
#pragma once

#include <cmath>
#include <numbers>
#include <optional>

#include "freckle/face.h"

namespace freckle {

inline constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;

struct Vector3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return a + -1 * b; }
  friend constexpr Vector3 operator*(float k, Vector3 v) { return {k * v.x, k * v.y, k * v.z}; }
  friend constexpr float dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend float length(Vector3 v) { return std::sqrt(dot(v, v)); }
  friend Vector3 unit(Vector3 v) { return 1 / length(v) * v; }
};

// Three unit vectors at right angles, in the camera's axes.
struct Axes {
  Vector3 right;  // For a head: towards the subject's left ear.
  Vector3 down;   // Towards the chin.
  Vector3 back;   // Towards the back of the head, so the face looks along -back.

  // The axes nearest to two directions, favouring neither. Empty if the two span no plane.
  static std::optional<Axes> nearest(Vector3 right, Vector3 down);

  [[nodiscard]] Vector3 to_camera(Vector3 v) const { return v.x * right + v.y * down + v.z * back; }
  [[nodiscard]] Vector3 from_camera(Vector3 v) const {
    return {dot(v, right), dot(v, down), dot(v, back)};
  }
};

// A pinhole camera.
struct Lens {
  Point centre;
  float focal_length = 1;  // Pixels.

  // `field_of_view` is in degrees across the longer side.
  static Lens of_frame(int width, int height, float field_of_view);
};

// Empty if the keypoints lie on one line. `seen` are the head's axes along the line of sight, from
// a model that gives them; the keypoints then fix only where the head is.
std::optional<HeadPose> estimate_pose(const Shape& keypoints, const Lens& lens,
                                      const std::optional<Axes>& seen = std::nullopt);

Axes axes_of(const HeadPose& pose);
HeadPose pose_of(const Axes& head, Vector3 eyes);

}  // namespace freckle
