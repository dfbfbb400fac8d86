// Points, and the transform between a crop and its frame. Knows nothing of faces or pixels.
#pragma once

#include <cmath>

namespace freckle {

template <class Space>
struct BasicPoint {
  float x = 0;
  float y = 0;

  friend bool operator==(BasicPoint, BasicPoint) = default;
  friend BasicPoint operator+(BasicPoint a, BasicPoint b) { return {a.x + b.x, a.y + b.y}; }
  friend BasicPoint operator-(BasicPoint a, BasicPoint b) { return {a.x - b.x, a.y - b.y}; }
  friend BasicPoint operator*(float k, BasicPoint p) { return {k * p.x, k * p.y}; }
  friend float dot(BasicPoint a, BasicPoint b) { return a.x * b.x + a.y * b.y; }
  friend float cross(BasicPoint a, BasicPoint b) { return a.x * b.y - a.y * b.x; }
  friend float length(BasicPoint p) { return std::sqrt(dot(p, p)); }
  BasicPoint& operator+=(BasicPoint other) { return *this = *this + other; }
};

// In pixels. (0, 0) is the centre of the top left pixel, and y grows downwards.
using Point = BasicPoint<struct FrameSpace>;

// In a crop, whose edges are at -1 and 1 whatever its size in pixels.
using CropPoint = BasicPoint<struct CropSpace>;

// Where a crop lies in a frame.
struct Placement {
  Point centre;
  Point right{1, 0};  // From the centre to the middle of the crop's right edge.
  Point down{0, 1};   // From the centre to the middle of its bottom edge.

  // `roll` is in radians, clockwise as a viewer sees it.
  static Placement square(Point centre, float half_width, float roll = 0) {
    const Point right = half_width * Point{std::cos(roll), std::sin(roll)};
    return {centre, right, {-right.y, right.x}};
  }

  // The crop that covers a whole image, edge to edge.
  static Placement whole(int width, int height) {
    const Point half = 0.5F * Point{static_cast<float>(width), static_cast<float>(height)};
    return {half - Point{0.5F, 0.5F}, {half.x, 0}, {0, half.y}};
  }

  [[nodiscard]] Point to_frame(CropPoint p) const { return centre + p.x * right + p.y * down; }
  [[nodiscard]] CropPoint to_crop(Point p) const {
    const float area = cross(right, down);
    return {cross(p - centre, down) / area, cross(right, p - centre) / area};
  }

  [[nodiscard]] float half_width() const { return std::sqrt(std::abs(cross(right, down))); }
  [[nodiscard]] float roll() const { return std::atan2(-down.x, down.y); }

  [[nodiscard]] Placement scaled(float k) const { return {centre, k * right, k * down}; }
  [[nodiscard]] Placement mirrored() const { return {centre, -1 * right, down}; }
};

}  // namespace freckle
