// Where a point of the head falls in a picture.
#pragma once

#include "trainer/render/mesh.h"

namespace freckle::train {

// The head model has y up and z forward, and Axes have y down and z back.
constexpr Vector3 flipped(Vector3 v) { return {v.x, -v.y, -v.z}; }

// The opposite turn.
inline Axes transposed(const Axes& axes) {
  return {axes.from_camera({1, 0, 0}), axes.from_camera({0, 1, 0}), axes.from_camera({0, 0, 1})};
}

struct Camera {
  Axes axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // The head's.
  Vector3 target;                              // The point of the head that it looks at.
  Point centre;                                // Where that falls.
  float pixels_per_cm = 1;                     // At the target.
  float distance = 150;                        // Centimetres to the target.

  // The column, the row and the nearness in centimetres.
  [[nodiscard]] Vector3 project(Vector3 point) const {
    const Vector3 seen = axes.to_camera(flipped(point - target));
    const float scale = pixels_per_cm * distance / (distance + seen.z);
    return {centre.x + scale * seen.x, centre.y + scale * seen.y, -seen.z};
  }

  [[nodiscard]] Vertices project(Vertices points) const {
    const Camera camera = *this;  // A copy cannot alias the points, so the loop vectorises.
    for (Vector3& point : points) point = camera.project(point);
    return points;
  }

  [[nodiscard]] Point pixel_of(Vector3 point) const {
    const Vector3 projected = project(point);
    return {projected.x, projected.y};
  }

  // A direction with x to the picture's right, y up and z towards the camera, in the head's axes.
  [[nodiscard]] Vector3 to_head(Vector3 direction) const {
    return flipped(axes.from_camera(flipped(direction)));
  }

  [[nodiscard]] Vector3 towards_camera() const { return to_head({0, 0, 1}); }
};

}  // namespace freckle::train
