#include "trainer/render/mesh.h"

namespace freckle::train {

Vertices vertex_normals(const Vertices& vertices, std::span<const Triangle> triangles) {
  Vertices normals(vertices.size());
  for (const Triangle& triangle : triangles) {
    const Vector3 first = vertices[triangle[0]];
    const Vector3 area = cross(vertices[triangle[1]] - first, vertices[triangle[2]] - first);
    for (const int corner : triangle) normals[corner] = normals[corner] + area;
  }
  for (Vector3& normal : normals) normal = 1 / (length(normal) + 1e-20F) * normal;
  return normals;
}

Triangles visible_triangles(const Vertices& projected, std::span<const Triangle> triangles,
                            Sides sides) {
  const auto span = [](float a, float b, float c) {
    return std::ceil(std::max(std::max(a, b), c)) - std::ceil(std::min(std::min(a, b), c));
  };
  const float inside_counts = sides == Sides::kBoth ? 1 : 0;
  Triangles visible(triangles.size());
  std::size_t count = 0;
  for (const Triangle& triangle : triangles) {
    const Vector3 a = projected[triangle[0]];
    const Vector3 b = projected[triangle[1]];
    const Vector3 c = projected[triangle[2]];
    const float area = (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
    visible[count] = triangle;
    count += std::min(std::max(area, -inside_counts * area),
                      span(a.x, b.x, c.x) * span(a.y, b.y, c.y)) > 1e-4F;
  }
  visible.resize(count);
  return visible;
}

Triangles grid_triangles(int columns, int rows) {
  Triangles triangles;
  for (int row = 0; row + 1 < rows; ++row) {
    for (int i = row * columns; i + 1 < (row + 1) * columns; ++i) {
      triangles.push_back({i, i + columns, i + 1});
      triangles.push_back({i + 1, i + columns, i + columns + 1});
    }
  }
  return triangles;
}

}  // namespace freckle::train
