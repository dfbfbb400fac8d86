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

Vertices vertex_normals(const Vertices& vertices, std::span<const Triangle> triangles);

// For vertices that run row by row. Outside is where columns go right and rows go down.
Triangles grid_triangles(int columns, int rows);

enum class Sides { kOutside, kBoth };

// Calls visit(pixel, nearness, point) for each pixel centre in each triangle. `projected` holds
// each vertex's column, row and nearness.
template <class Visit>
void rasterise(const Vertices& projected, std::span<const Triangle> triangles, int width,
               int height, Sides sides, Visit visit) {
  for (const Triangle& triangle : triangles) {
    const Vector3 a = projected[triangle[0]];
    const Vector3 b = projected[triangle[1]];
    const Vector3 c = projected[triangle[2]];
    const float area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (!((sides == Sides::kBoth ? std::abs(area) : -area) > 1e-6F)) continue;
    const int left = std::ceil(std::max(std::min(std::min(a.x, b.x), c.x), 0.0F));
    const int right = std::floor(std::min(std::max(std::max(a.x, b.x), c.x), width - 1.0F));
    const int top = std::ceil(std::max(std::min(std::min(a.y, b.y), c.y), 0.0F));
    const int bottom = std::floor(std::min(std::max(std::max(a.y, b.y), c.y), height - 1.0F));
    if (left > right || top > bottom) continue;
    const Point towards_b = 1 / area * Point{c.y - a.y, a.x - c.x};
    const Point towards_c = 1 / area * Point{a.y - b.y, b.x - a.x};
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        const Point offset{x - a.x, y - a.y};
        const float of_b = dot(offset, towards_b);
        const float of_c = dot(offset, towards_c);
        const float of_a = 1 - of_b - of_c;
        // The slack keeps rounding from opening cracks between neighbours.
        if (std::min(std::min(of_a, of_b), of_c) < -1e-5F) continue;
        visit(y * width + x, of_a * a.z + of_b * b.z + of_c * c.z,
              SurfacePoint{triangle, {of_a, of_b, of_c}});
      }
    }
  }
}

}  // namespace freckle::train
