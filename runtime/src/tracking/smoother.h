// Steadies one face's keypoints without trailing them.
//
// The face's square and the keypoints within it are filtered apart, so that a quick move of the
// head lets no noise into the expression, and speech does not shake the eyes. Each filter is a
// damped spring, which passes far less noise than a first-order filter of the same lag, and
// stiffens as its target moves. Settings are in seconds and half-widths of the square.
#pragma once

#include "estimate.h"

namespace freckle {

template <class Position>
struct Spring {
  Position position;
  Position velocity;

  // How far the target is from where the spring would coast to.
  [[nodiscard]] Position surprise(Position target, float interval) const {
    return target - position - interval * velocity;
  }

  // A backward Euler step: stable at any stiffness, and with the same lag at any frame rate.
  // `frequency` is in radians a second.
  void pull(Position target, float frequency, float interval) {
    constexpr float kDampingRatio = 0.7F;
    const float phase = frequency * interval;
    velocity = 1 / (1 + 2 * kDampingRatio * phase + phase * phase) *
               (velocity + frequency * phase * (target - position));
    position += interval * velocity;
  }
};

class Smoother {
 public:
  // Starts at rest. `square` is the one fitted to the keypoints.
  Smoother(const Shape& keypoints, const Placement& square);

  Shape smooth(const Estimate& face, const Placement& square, float interval);

 private:
  void follow_head(const Placement& square, float noise, float interval);
  void follow_expression(const PerKeypoint<CropPoint>& targets, const PerKeypoint<float>& noise,
                         float interval);

  Spring<Point> centre_;
  Spring<Point> right_;
  PerKeypoint<Spring<CropPoint>> points_;
};

}  // namespace freckle
