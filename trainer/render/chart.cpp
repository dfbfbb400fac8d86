#include "trainer/render/chart.h"

namespace freckle::train {
namespace {

Point front_texel(float x, float y) {
  return SkinChart::texel_at(x * SkinChart::kTexelsPerCm / SkinChart::kTexelsPerRadian, y);
}

int index_of(Point texel) {
  return std::clamp<int>(std::lround(texel.y), 0, SkinChart::kHeight - 1) * SkinChart::kWidth +
         std::clamp<int>(std::lround(texel.x), 0, SkinChart::kWidth - 1);
}

// Holes, such as the eyes, take the skin above them.
std::vector<SurfacePoint> nearest_skin(const Vertices& projected, const Triangles& triangles) {
  constexpr float kHole = 0;
  std::vector<SurfacePoint> points(SkinChart::kWidth * SkinChart::kHeight);
  std::vector<float> nearest(points.size(), kHole);
  rasterise(projected, triangles, SkinChart::kWidth, SkinChart::kHeight, Sides::kOutside,
            [&](int texel, float nearness, const SurfacePoint& point) {
              if (nearness <= nearest[texel]) return;
              nearest[texel] = nearness;
              points[texel] = point;
            });
  for (std::size_t i = SkinChart::kWidth; i < points.size(); ++i) {
    if (nearest[i] == kHole) points[i] = points[i - SkinChart::kWidth];
  }
  return points;
}

}  // namespace

SkinChart::SkinChart(const Head& head) {
  Vertices unrolled;
  Vertices frontal;
  for (const Vector3 vertex : head.rest) {
    const Point texel = texel_of(vertex);
    const Point front = front_texel(vertex.x, vertex.y);
    vertex_texels_.push_back(texel);
    unrolled.push_back({texel.x, texel.y, radius_of(vertex)});
    frontal.push_back({front.x, front.y, vertex.z});
  }
  // Those across the seam, at the back of the head, would span the whole chart.
  Triangles triangles = head.parts[Head::kSkin];
  std::erase_if(triangles, [&](const Triangle& triangle) {
    return std::abs(azimuth_of(head.rest[triangle[0]])) > 2.3F;
  });
  surface_ = nearest_skin(unrolled, triangles);
  facing_ = nearest_skin(frontal, triangles);
  for (const SurfacePoint& point : surface_) rest_.push_back(point.of(head.rest));
}

const SurfacePoint& SkinChart::surface(Point texel) const { return surface_[index_of(texel)]; }

const SurfacePoint& SkinChart::facing(float x, float y) const {
  return facing_[index_of(front_texel(x, y))];
}

}  // namespace freckle::train
