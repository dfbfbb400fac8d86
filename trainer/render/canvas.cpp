#include "trainer/render/canvas.h"

namespace freckle::train {

Canvas::Canvas(const Camera& camera, cv::Mat1f backdrop)
    : camera_(camera),
      light_(std::move(backdrop)),
      nearest_(kSide * kSide, -1000),
      hidden_(kSide * kSide) {}

void Canvas::draw(const Sheet& sheet, const Light& light) {
  const Vertices normals = vertex_normals(sheet.vertices, sheet.triangles);
  const Vector3 view = camera_.towards_camera();
  Vertices shadings;  // Diffuse, specular, and how squarely it faces the camera.
  shadings.reserve(normals.size());
  for (std::size_t i = 0; i < normals.size(); ++i) {
    const float facing = dot(normals[i], view);
    const Shading shading = light.at(sheet.vertices[i], normals[i]);
    const float inner_shade = mix(0.45F, 1.0F, ramp(facing, -0.5F, 0));
    shadings.push_back(
        {inner_shade * shading.diffuse, facing > 0 ? sheet.gloss * shading.specular : 0, facing});
  }
  rasterise(camera_.project(sheet.vertices), sheet.triangles, kSide, kSide, Sides::kBoth,
            [&](int pixel, float nearness, const SurfacePoint& point) {
              if (nearness <= nearest_[pixel]) return;
              const Vector3 shading = point.of(shadings);
              Vector3 place = point.of(sheet.places);
              // The outline frays as a hem does.
              if (sheet.fuzz > 0)
                place.z = std::min(place.z, 5 * std::abs(shading.z) / sheet.fuzz - 1);
              const float opacity = sheet.opacity(place);
              if (opacity <= 0) return;
              if (opacity > 0.8F) nearest_[pixel] = nearness;
              overlay(pixel, sheet.reflectance(place) * (shading.x + shading.y), opacity);
            });
}

void Canvas::stroke(std::span<const Vector3> path, float width, float light, float opacity) {
  const float radius = width / 2 * camera_.pixels_per_cm;
  for (std::size_t i = 1; i < path.size(); ++i) {
    stroke_segment(camera_.project(path[i - 1]), camera_.project(path[i]), radius, light, opacity);
  }
}

void Canvas::stroke_segment(Vector3 from, Vector3 to, float radius, float light, float opacity) {
  const float reach = radius + 0.5F;
  const int left = std::max<int>(std::ceil(std::min(from.x, to.x) - reach), 0);
  const int right = std::min<int>(std::max(from.x, to.x) + reach, kSide - 1);
  const int top = std::max<int>(std::ceil(std::min(from.y, to.y) - reach), 0);
  const int bottom = std::min<int>(std::max(from.y, to.y) + reach, kSide - 1);
  const Point along{to.x - from.x, to.y - from.y};
  const Point per_length = 1 / (dot(along, along) + 1e-6F) * along;
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const Point offset{x - from.x, y - from.y};
      const float t = clamp01(dot(offset, per_length));
      const float cover = std::min(clamp01(reach - length(offset - t * along)), 2 * radius);
      if (cover > 0 && mix(from.z, to.z, t) > nearest_[y * kSide + x]) {
        overlay(y * kSide + x, light, opacity * cover);
      }
    }
  }
}

bool Canvas::shows(Vector3 point, float radius) const {
  constexpr float kOwnDepth = 1.8F;  // The skin round a point can be this much nearer than it.
  const Vector3 seen = camera_.project(point);
  const float step = radius * camera_.pixels_per_cm / 2;
  float shown = 0;
  for (int row = -2; row <= 2; ++row) {
    for (int column = -2; column <= 2; ++column) {
      const int pixel = std::clamp<int>(seen.y + row * step, 0, kSide - 1) * kSide +
                        std::clamp<int>(seen.x + column * step, 0, kSide - 1);
      if (nearest_[pixel] < seen.z + kOwnDepth) shown += clamp01(1.5F * (0.9F - hidden_[pixel]));
    }
  }
  return shown > 25 / 2.0F;
}

}  // namespace freckle::train
