#include "trainer/render/head_fit.h"

#include <opencv2/core.hpp>

#include "trainer/data/face_set.h"
#include "trainer/render/curves.h"

namespace freckle::train {
namespace {

constexpr std::array kFittedShapes = {kJawOpen,           kMouthSmileLeft,     kMouthSmileRight,
                                      kEyeBlinkLeft,      kEyeBlinkRight,      kMouthUpperUpLeft,
                                      kMouthUpperUpRight, kMouthLowerDownLeft, kMouthLowerDownRight,
                                      kMouthRollLower,    kMouthRollUpper};
constexpr int kRounds = 6;
constexpr float kIdentityStiffness = 0.03F;  // Square centimetres of error for a weight of 1.
constexpr float kExpressionStiffness = 0.08F;

using Points3 = std::array<Vector3, kLandmarkCount>;

constexpr bool is_brow(int landmark) { return landmark >= 17 && landmark < 27; }

// The jaw's points slide as the head turns, and nothing fixes the brows' or the nose ridge's.
float trust_in(int landmark) {
  if (landmark < 17) return 0.2F;
  return landmark < 30 ? 0.3F : 1;
}

Points3 at_landmarks(const Head& head, const Vertices& vertices) {
  Points3 points{};
  if (vertices.empty()) return points;
  for (int k = 0; k < kLandmarkCount; ++k) points[k] = vertices[head.landmarks[k]];
  return points;
}

// The affine camera of least squares, made rigid.
std::optional<Camera> fit_camera(const Points3& shape, std::span<const Point> landmarks) {
  cv::Matx44d normal_matrix;
  cv::Matx<double, 4, 2> moments;
  for (int k = 0; k < kLandmarkCount; ++k) {
    if (!is_labelled(landmarks[k])) continue;
    const Vector3 p = flipped(shape[k] - shape[27]);
    const cv::Vec4d row(p.x, p.y, p.z, 1);
    const double weight = square(trust_in(k));
    normal_matrix += weight * row * row.t();
    moments += weight * row * cv::Matx12d(landmarks[k].x, landmarks[k].y);
  }
  const cv::Matx<float, 4, 2> affine = normal_matrix.solve(moments, cv::DECOMP_CHOLESKY);
  const Vector3 across{affine(0, 0), affine(1, 0), affine(2, 0)};
  const Vector3 down{affine(0, 1), affine(1, 1), affine(2, 1)};
  const std::optional<Axes> rows = Axes::nearest(across, down);
  const float scale = (length(across) + length(down)) / 2;
  if (!rows || !(scale > 0.01F)) return std::nullopt;
  Camera camera{transposed(*rows), shape[27], {}, scale};
  Point shift;
  float total = 0;
  for (int k = 27; k < kLandmarkCount; ++k, ++total)
    shift += landmarks[k] - camera.pixel_of(shape[k]);
  camera.centre = 1 / total * shift;
  return camera;
}

// Ridge regression. Expressions that come out negative are pinned to zero, and the rest refitted.
cv::Mat1f fit_weights(const Points3& rest, const std::vector<Points3>& modes, int identity_count,
                      const Camera& camera, std::span<const Point> landmarks) {
  const int count = static_cast<int>(modes.size());
  cv::Mat1f effects(count, 2 * kLandmarkCount, 0.0F);
  cv::Mat1f errors(2 * kLandmarkCount, 1, 0.0F);
  for (int k = 0; k < kLandmarkCount; ++k) {
    if (!is_labelled(landmarks[k])) continue;
    const Point error =
        trust_in(k) / camera.pixels_per_cm * (landmarks[k] - camera.pixel_of(rest[k]));
    errors(2 * k) = error.x;
    errors(2 * k + 1) = error.y;
    for (int m = 0; m < count; ++m) {
      const Vector3 effect = trust_in(k) * camera.axes.to_camera(flipped(modes[m][k]));
      effects(m, 2 * k) = effect.x;
      effects(m, 2 * k + 1) = effect.y;
    }
  }
  cv::Mat1f normal_matrix;
  cv::mulTransposed(effects, normal_matrix, false);
  const cv::Mat moments = effects * errors;
  for (int m = 0; m < count; ++m) {
    normal_matrix(m, m) += m < identity_count ? kIdentityStiffness : kExpressionStiffness;
  }
  cv::Mat1f weights;
  for (int pass = 0; pass < 3; ++pass) {
    cv::solve(normal_matrix, moments, weights, cv::DECOMP_CHOLESKY);
    for (int m = identity_count; m < count; ++m) {
      if (weights(m) < 0) normal_matrix(m, m) = 1e4F;
      weights(m) = std::clamp(weights(m), 0.0F, 1.3F);
    }
  }
  return weights;
}

}  // namespace

std::optional<HeadFit> fit_head(const Head& head, std::span<const Point> landmarks) {
  if (landmarks.size() != kLandmarkCount) return std::nullopt;
  for (int k = 0; k < kLandmarkCount; ++k) {
    if (!is_brow(k) && !is_labelled(landmarks[k])) return std::nullopt;
  }
  const int identity_count = static_cast<int>(head.identities.size());
  std::vector<Points3> modes;
  modes.reserve(identity_count + kFittedShapes.size());
  for (const Vertices& mode : head.identities) modes.push_back(at_landmarks(head, mode));
  for (const Blendshape shape : kFittedShapes)
    modes.push_back(at_landmarks(head, head.blendshapes[shape]));

  const Points3 rest = at_landmarks(head, head.rest);
  std::optional<Camera> camera = fit_camera(rest, landmarks);
  cv::Mat1f weights;
  for (int round = 0; round < kRounds && camera; ++round) {
    weights = fit_weights(rest, modes, identity_count, *camera, landmarks);
    Points3 shape = rest;
    for (int m = 0; m < weights.rows; ++m) {
      for (int k = 0; k < kLandmarkCount; ++k) shape[k] = shape[k] + weights(m) * modes[m][k];
    }
    camera = fit_camera(shape, landmarks);
  }
  if (!camera) return std::nullopt;

  HeadFit fit{{{weights[0], weights[0] + identity_count}}, *camera};
  for (int i = 0; i < std::ssize(kFittedShapes); ++i) {
    fit.morph.expression[kFittedShapes[i]] = weights(identity_count + i);
  }
  return fit;
}

}  // namespace freckle::train
