// The head's skin unrolled from a cylinder, so that textures can be painted on it.
#pragma once

#include <opencv2/core/mat.hpp>

#include "trainer/render/curves.h"
#include "trainer/render/head.h"

namespace freckle::train {

// Between texels, and continuing the edges beyond them. The image is at least 2 by 2.
template <class T>
inline float sample(const cv::Mat_<T>& image, Point at) {
  const float x = std::min(std::max(at.x, 0.0F), image.cols - 1.01F);
  const float y = std::min(std::max(at.y, 0.0F), image.rows - 1.01F);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const T* above = image[top] + left;
  const T* below = image[top + 1] + left;
  return mix(mix<float>(above[0], above[1], x - left), mix<float>(below[0], below[1], x - left),
             y - top);
}

// Radians about the head's upright axis, from straight ahead towards the subject's left.
inline float azimuth_of(Vector3 point) { return std::atan2(point.x, point.z - 1); }
inline float radius_of(Vector3 point) { return length(Point{point.x, point.z - 1}); }
inline Vector3 on_cylinder(float azimuth, float y, float radius) {
  return {radius * std::sin(azimuth), y, 1 + radius * std::cos(azimuth)};
}

class SkinChart {
 public:
  static constexpr int kWidth = 256;
  static constexpr int kHeight = 192;
  static constexpr float kTexelsPerCm = 8;
  static constexpr float kTexelsPerRadian = 9 * kTexelsPerCm;

  explicit SkinChart(const Head& head);

  static Point texel_at(float azimuth, float y) {
    return {kWidth / 2.0F + kTexelsPerRadian * azimuth, kHeight / 2.0F - kTexelsPerCm * y};
  }
  static Point texel_of(Vector3 rest) { return texel_at(azimuth_of(rest), rest.y); }

  [[nodiscard]] const std::vector<Point>& vertex_texels() const { return vertex_texels_; }

  // The outermost skin at a texel.
  [[nodiscard]] const SurfacePoint& surface(Point texel) const;

  // The skin that is seen from the front at (x, y) on the head at rest.
  [[nodiscard]] const SurfacePoint& facing(float x, float y) const;

  // Calls paint(texel, rest) on a texture's rows from height `low` to `high`, out to an azimuth.
  template <class Paint>
  void paint(cv::Mat1f& texture, float low, float high, float azimuth, Paint paint) const {
    const Point first = texel_at(-azimuth, high);
    const Point last = texel_at(azimuth, low);
    for (int y = std::max<int>(first.y, 0); y < std::min<int>(last.y, kHeight); ++y) {
      for (int x = std::max<int>(first.x, 0); x < std::min<int>(last.x, kWidth); ++x) {
        paint(texture(y, x), rest_[y * kWidth + x]);
      }
    }
  }

 private:
  std::vector<Point> vertex_texels_;
  std::vector<SurfacePoint> surface_;
  std::vector<SurfacePoint> facing_;
  Vertices rest_;
};

}  // namespace freckle::train
