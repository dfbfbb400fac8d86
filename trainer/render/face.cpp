#include "trainer/render/face.h"

namespace freckle::train {
namespace {

// What the parts of the head are drawn from.
struct Drawing {
  Canvas& canvas;
  const Sitter& subject;
  const Light& light;
  Vertices projected;
};

// The lid's own skin: as the cheek below it, but shaded by the brow.
float bare_lid(const cv::Mat1f& reflectance, Side side) {
  float sum = 0;
  for (const float y : {1.3F, 1.8F, 2.3F, 4.8F}) {
    sum += sample(reflectance, SkinChart::texel_at(0.4F * sign_of(side), y));
  }
  return 0.9F * sum / 4;
}

// Returns the diffuse light on each vertex.
std::vector<float> draw_skin(const Drawing& drawing, const SkinChart& chart,
                             const cv::Mat1f& reflectance, const std::array<Eye, 2>& eyes,
                             Random& random) {
  const Sitter& subject = drawing.subject;
  const Triangles& skin = subject.head->parts[Head::kSkin];
  const Vertices normals = vertex_normals(subject.vertices, skin);
  const Vector3 view = subject.camera.towards_camera();
  const float gloss = log_uniform(random, 0.015F, 0.13F);
  const float ear_shade = random.uniform(0.3F, 0.7F);
  std::vector<float> diffuse(normals.size(), drawing.light.level() / 2);
  std::vector<float> specular(normals.size());
  for (std::size_t i = 0; i < normals.size(); ++i) {
    if (dot(normals[i], view) < -0.4F || dot(normals[i], normals[i]) == 0) continue;
    const Shading shading = drawing.light.at(subject.vertices[i], normals[i]);
    const Vector3 p = subject.head->rest[i];
    const float in_ear = bell(length(Vector3{std::abs(p.x) - 7.2F, p.y - 0.9F, p.z - 0.1F}), 1.9F);
    const float in_nostril =
        bell(length(Vector3{std::abs(p.x) - 0.8F, p.y + 0.2F, p.z - 11.2F}), 0.9F);
    const float open =
        (1 - ear_shade * in_ear) * (1 - 0.8F * in_nostril * ramp(normals[i].y, 0.2F, -0.4F));
    diffuse[i] = open * shading.diffuse;
    specular[i] = open * gloss * shading.specular;
  }
  const std::array bare = {bare_lid(reflectance, kLeft), bare_lid(reflectance, kRight)};
  const Point eyes_from = SkinChart::texel_at(-0.8F, 5.6F);
  const Point eyes_to = SkinChart::texel_at(0.8F, 2.3F);
  drawing.canvas.fill(drawing.projected, skin, [&](const SurfacePoint& point) {
    const Point texel = point.of(chart.vertex_texels());
    float tone = sample(reflectance, texel);
    if (texel.y > eyes_from.y && texel.y < eyes_to.y && texel.x > eyes_from.x &&
        texel.x < eyes_to.x) {
      const Side side = texel.x > SkinChart::kWidth / 2.0F ? kLeft : kRight;
      tone = eyes[side].lid_reflectance(point.of(subject.vertices), tone, bare[side]);
    }
    // Hair and make-up do not shine as skin does.
    return tone * point.of(diffuse) + point.of(specular) * std::min(tone / subject.skin_tone, 1.2F);
  });
  return diffuse;
}

// Light fades with the depth behind the lips, and the more so the less they are parted.
void draw_mouth(const Drawing& drawing, const std::vector<float>& diffuse, Random& random) {
  const Sitter& subject = drawing.subject;
  const Head& head = *subject.head;
  const Vector3 upper = subject.landmark(62);
  const Vector3 lower = subject.landmark(66);
  const float gap = upper.y - lower.y;
  const float light =
      (diffuse[head.landmarks[51]] + diffuse[head.landmarks[57]] + drawing.light.level()) / 3 *
      mix(0.25F, 1.0F, ramp(gap, 0.1F, 0.6F));
  const float fading = random.uniform(0.3F, 0.9F);
  const Vector3 view = unit(subject.camera.towards_camera() + Vector3{0, 0.4F, 0.5F});
  const auto draw_part = [&](Head::Part part, float tone) {
    drawing.canvas.fill(drawing.projected, head.parts[part], [&](const SurfacePoint& point) {
      const Vector3 p = point.of(subject.vertices);
      const float depth =
          mix(lower.z, upper.z, ramp(p.y, lower.y - 0.01F, upper.y + 1)) - 0.7F - p.z;
      const Vector3 corner = subject.vertices[point.corners[0]];
      const Vector3 normal = cross(subject.vertices[point.corners[1]] - corner,
                                   subject.vertices[point.corners[2]] - corner);
      const float facing = 0.35F + 0.65F * clamp01(dot(normal, view) / (length(normal) + 1e-9F));
      return light * tone * facing * std::exp(-fading * std::max(depth, 0.0F));
    });
  };
  if (gap > 0.15F)
    draw_part(Head::kTeeth, std::sqrt(subject.skin_tone) * random.uniform(0.5F, 1.35F));
  if (gap > 0.4F) draw_part(Head::kGumsAndTongue, random.uniform(0.06F, 0.28F));
  draw_part(Head::kMouthSocket, 0.05F);
}

void draw_beard(const Drawing& drawing, const std::vector<SurfacePoint>& roots,
                const std::vector<float>& diffuse, Random& random) {
  const float reach = log_uniform(random, 0.5F, 3);
  for (const SurfacePoint& point : roots) {
    const Vector3 root = point.of(drawing.subject.vertices);
    const Vector3 out = unit(root - Vector3{0, -2, 3});
    const Vector3 fall{random.within(0.3F), -0.8F, random.within(0.3F)};
    const std::array path = {root + 0.15F * out,
                             root + reach * random.uniform(0.5F, 1) * (0.45F * out + fall)};
    drawing.canvas.stroke(
        path, 0.12F, drawing.subject.hair_tone * point.of(diffuse) * log_uniform(random, 0.5F, 2),
        0.7F);
  }
}

}  // namespace

void draw_face(Canvas& canvas, const SkinChart& chart, const Sitter& subject,
               const Complexion& complexion, const std::array<Eye, 2>& eyes, const Light& light,
               Random& random) {
  const Drawing drawing{canvas, subject, light, subject.camera.project(subject.vertices)};
  const std::vector<float> diffuse =
      draw_skin(drawing, chart, complexion.reflectance, eyes, random);
  canvas.fill(drawing.projected, subject.head->parts[Head::kEyeSockets],
              [&](const SurfacePoint&) { return 0.3F * subject.skin_tone * light.level(); });
  draw_mouth(drawing, diffuse, random);
  for (const Side side : kSides) {
    // The ball of a shut eye could only poke through the lid.
    if (subject.lid_gap(side) > 0.02F) eyes[side].draw_ball(canvas, subject.camera, light);
  }
  for (const Eye& eye : eyes) eye.draw_lashes(canvas, light, random);
  draw_beard(drawing, complexion.beard_roots, diffuse, random);
}

}  // namespace freckle::train
