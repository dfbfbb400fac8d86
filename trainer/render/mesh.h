// Triangles, points on them, and the pixels that they cover.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "freckle/head_pose.h"

namespace freckle::train {

using Vertices = std::vector<Vector3>;
using Triangle = std::array<int, 3>;  // Anticlockwise from outside.
using Triangles = std::vector<Triangle>;

// Stays on its triangle however the mesh moves.
struct SurfacePoint {
  Triangle corners{};
  std::array<float, 3> weights{1, 0, 0};

  template <class T>
  [[nodiscard]] T of(const std::vector<T>& per_vertex) const {
    return weights[0] * per_vertex[corners[0]] + weights[1] * per_vertex[corners[1]] +
           weights[2] * per_vertex[corners[2]];
  }
};

// Zero for a vertex in none of the triangles.
Vertices vertex_normals(const Vertices& vertices, std::span<const Triangle> triangles);

// For vertices that run row by row. Outside is where columns go right and rows go down.
Triangles grid_triangles(int columns, int rows);

enum class Sides { kOutside, kBoth };

// The triangles that face the viewer and span a pixel's centre. Most fail, unpredictably, so they
// are sifted without a branch.
Triangles visible_triangles(const Vertices& projected, std::span<const Triangle> triangles,
                            Sides sides);

// Calls visit(pixel, nearness, point) for each pixel centre in each triangle. `projected` holds
// each vertex's column, row and nearness.
template <class Visit>
void rasterise(const Vertices& projected, std::span<const Triangle> triangles, int width,
               int height, Sides sides, Visit visit) {
  // An edge runs from its upper end in both its triangles, so that no crack opens between them.
  const auto slope = [](Vector3 from, Vector3 to) {
    return (to.x - from.x) / (to.y - from.y + 1e-9F);
  };
  const auto first_from = [](float x, int limit) {
    return std::clamp(static_cast<int>(std::ceil(x)), 0, limit);
  };
  for (const Triangle triangle : visible_triangles(projected, triangles, sides)) {
    const Vector3 a = projected[triangle[0]];
    const Vector3 b = projected[triangle[1]];
    const Vector3 c = projected[triangle[2]];
    const int highest = (b.y < a.y) + (c.y < std::min(a.y, b.y)) * (2 - (b.y < a.y));
    const int lowest = (b.y >= a.y) + (c.y >= std::max(a.y, b.y)) * (2 - (b.y >= a.y));
    const Vector3 top = projected[triangle[highest]];
    const Vector3 middle = projected[triangle[3 - highest - lowest]];
    const Vector3 bottom = projected[triangle[lowest]];
    const float long_slope = slope(top, bottom);
    const std::array short_slopes = {slope(top, middle), slope(middle, bottom)};
    const std::array short_starts = {top, middle};
    const float per_area = 1 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
    const Point towards_b = per_area * Point{c.y - a.y, a.x - c.x};
    const Point towards_c = per_area * Point{a.y - b.y, b.x - a.x};
    for (int y = first_from(top.y, height), end = first_from(bottom.y, height); y < end; ++y) {
      const int edge = y >= middle.y;
      const float one = top.x + long_slope * (y - top.y);
      const float other = short_starts[edge].x + short_slopes[edge] * (y - short_starts[edge].y);
      const int right = first_from(std::max(one, other), width);
      for (int x = first_from(std::min(one, other), width); x < right; ++x) {
        const Point offset{x - a.x, y - a.y};
        const float of_b = dot(offset, towards_b);
        const float of_c = dot(offset, towards_c);
        const float of_a = 1 - of_b - of_c;
        visit(y * width + x, of_a * a.z + of_b * b.z + of_c * c.z,
              SurfacePoint{triangle, {of_a, of_b, of_c}});
      }
    }
  }
}

}  // namespace freckle::train
