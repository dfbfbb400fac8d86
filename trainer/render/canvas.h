// The picture while it is drawn: linear light, larger than the final picture.
#pragma once

#include <opencv2/core/mat.hpp>

#include "trainer/render/light.h"

namespace freckle::train {

class Canvas {
 public:
  static constexpr int kSide = 240;
  static constexpr int kFinalSide = 160;

  Canvas(const Camera& camera, cv::Mat1f backdrop);

  // Draws a part of the head. shade(point) gives each pixel's light.
  template <class Shade>
  void fill(const Vertices& projected, const Triangles& triangles, Shade shade) {
    rasterise(projected, triangles, kSide, kSide, Sides::kOutside,
              [&](int pixel, float nearness, const SurfacePoint& point) {
                if (nearness <= nearest_[pixel]) return;
                nearest_[pixel] = nearness;
                light_[0][pixel] = shade(point);
              });
  }

  // The rest draw what can hide the face, and come after it.
  void draw(const Sheet& sheet, const Light& light);

  // A line with round ends. Its width is in centimetres.
  void stroke(std::span<const Vector3> path, float width, float light, float opacity = 1);

  // In front of everything.
  void overlay(int pixel, float light, float opacity) {
    light_[0][pixel] = mix(light_[0][pixel], light, opacity);
    hidden_[pixel] = mix(hidden_[pixel], 1.0F, opacity);
  }

  // Whether the head's own shape and what was drawn over it leave most of a spot in view.
  [[nodiscard]] bool shows(Vector3 point, float radius) const;

  [[nodiscard]] const cv::Mat1f& light() const { return light_; }

 private:
  void stroke_segment(Vector3 from, Vector3 to, float radius, float light, float opacity);

  Camera camera_;
  cv::Mat1f light_;
  std::vector<float> nearest_;
  std::vector<float> hidden_;  // The share of each pixel that is something over the head.
};

}  // namespace freckle::train
