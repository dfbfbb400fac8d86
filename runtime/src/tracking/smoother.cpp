#include "tracking/smoother.h"

#include <algorithm>
#include <numeric>

namespace freckle {
namespace {

// How a spring stiffens. Distances are in expected errors.
struct Response {
  float rest_frequency;  // Radians a second.
  float lag;             // About the most by which it trails a steady movement.
  float surprise;        // The one that doubles its frequency.

  [[nodiscard]] float frequency(float speed, float squared_surprise, float noise) const {
    const float doubling = surprise * noise;
    return rest_frequency * (1 + squared_surprise / (doubling * doubling)) + speed / (lag * noise);
  }
};

constexpr Response kHead{.rest_frequency = 10, .lag = 0.2F, .surprise = 0.3F};
constexpr Response kExpression{.rest_frequency = 8, .lag = 0.4F, .surprise = 0.5F};

// Expected errors, in half-widths. The usual one serves models that give none.
constexpr float kUsualError = 0.025F;
constexpr float kLeastError = 0.01F;
constexpr float kMostError = 0.1F;

PerKeypoint<float> noise_of(const Estimate& face, float half_width) {
  PerKeypoint<float> noise;
  for (int k = 0; k < kKeypointCount; ++k) {
    const float error = face.expected_error ? (*face.expected_error)[k] / half_width : kUsualError;
    noise[k] = std::clamp(error, kLeastError, kMostError);
  }
  return noise;
}

template <class Position>
float squared(Position p) {
  return dot(p, p);
}

}  // namespace

Smoother::Smoother(const Shape& keypoints, const Placement& square)
    : centre_{square.centre}, right_{square.right} {
  for (int k = 0; k < kKeypointCount; ++k) points_[k].position = square.to_crop(keypoints[k]);
}

Shape Smoother::smooth(const Estimate& face, const Placement& square, float interval) {
  const float half_width = square.half_width();
  const PerKeypoint<float> noise = noise_of(face, half_width);
  const float mean_noise = std::accumulate(noise.begin(), noise.end(), 0.0F) / kKeypointCount;
  follow_head(square, mean_noise * half_width, interval);

  PerKeypoint<CropPoint> targets;
  for (int k = 0; k < kKeypointCount; ++k) targets[k] = square.to_crop(face.keypoints[k]);
  follow_expression(targets, noise, interval);

  const Point right = right_.position;
  const Placement steady{centre_.position, right, {-right.y, right.x}};
  Shape keypoints;
  for (int k = 0; k < kKeypointCount; ++k) keypoints[k] = steady.to_frame(points_[k].position);
  return keypoints;
}

void Smoother::follow_head(const Placement& square, float noise, float interval) {
  // Keypoints lie about halfway to the square's edge, so they move half as far as `right` does.
  constexpr float kSquaredLeverage = 0.25F;
  const float speed =
      std::sqrt(squared(centre_.velocity) + kSquaredLeverage * squared(right_.velocity));
  const float surprise = squared(centre_.surprise(square.centre, interval)) +
                         kSquaredLeverage * squared(right_.surprise(square.right, interval));
  const float frequency = kHead.frequency(speed, surprise, noise);
  centre_.pull(square.centre, frequency, interval);
  right_.pull(square.right, frequency, interval);
}

void Smoother::follow_expression(const PerKeypoint<CropPoint>& targets,
                                 const PerKeypoint<float>& noise, float interval) {
  for (int k = 0; k < kKeypointCount; ++k) {
    Spring<CropPoint>& point = points_[k];
    const float surprise = squared(point.surprise(targets[k], interval));
    point.pull(targets[k], kExpression.frequency(length(point.velocity), surprise, noise[k]),
               interval);
  }
}

}  // namespace freckle
