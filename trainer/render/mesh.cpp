#include "trainer/render/mesh.h"

namespace freckle::train {

Vertices vertex_normals(const Vertices& vertices, std::span<const Triangle> triangles) {
  Vertices normals(vertices.size(), Vector3{0, 0, 1e-12F});  // A lone vertex faces forward.
  for (const Triangle& triangle : triangles) {
    const Vector3 first = vertices[triangle[0]];
    const Vector3 area = cross(vertices[triangle[1]] - first, vertices[triangle[2]] - first);
    for (const int corner : triangle) normals[corner] = normals[corner] + area;
  }
  for (Vector3& normal : normals) normal = unit(normal);
  return normals;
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
