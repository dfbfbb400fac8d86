#include "trainer/render/eyes.h"

#include "trainer/render/chart.h"

namespace freckle::train {
namespace {

// A real pupil swings about a point this far behind it, which is less than the model's radius.
constexpr float kPupilArm = 1.15F;

}  // namespace

EyeStyle::EyeStyle(const Sitter& subject, Random& random)
    : sclera(std::sqrt(subject.skin_tone) * log_uniform(random, 0.33F, 1.05F)),
      iris(random.chance(subject.skin_tone > 0.22F ? 0.4F : 0.03F)
               ? random.uniform(0.06F, 0.2F)
               : log_uniform(random, 0.01F, 0.06F)),
      iris_radius(normal(random, subject.is_child ? 0.68F : 0.62F, 0.03F)),
      pupil_radius(random.uniform(0.13F, 0.3F)),
      lid_shade(random.uniform(0.35F, 0.85F)),
      catchlight(random.chance(0.7F) ? log_uniform(random, 0.15F, 2.5F) : 0),
      catchlight_radius(random.uniform(0.07F, 0.17F)),
      liner_width(subject.wears_make_up ? random.uniform(0.12F, 0.3F)
                                        : random.uniform(0.07F, 0.17F)),
      liner(subject.wears_make_up ? random.uniform(0.85F, 0.98F) : random.uniform(0.5F, 0.92F)),
      lower_liner(subject.wears_make_up ? random.uniform(0.2F, 0.9F)
                                        : random.uniform(0.05F, 0.45F)),
      crease(random.chance(0.75F) ? random.uniform(0.2F, 0.65F) : 0),
      crease_height(random.uniform(0.22F, 0.55F)),
      lid_tint(subject.wears_make_up ? random.uniform(0.3F, 1.1F) : random.uniform(0.65F, 1.1F)),
      repainted(clamp01(random.uniform(-0.4F, 1.5F))),
      lash_length(subject.wears_make_up ? random.uniform(0.6F, 1) : random.uniform(0.35F, 0.75F)),
      lash_width(subject.wears_make_up ? random.uniform(0.035F, 0.07F)
                                       : random.uniform(0.015F, 0.045F)) {}

Eye::Lid::Lid(const Sitter& subject, Side side, std::array<int, 4> right_landmarks) {
  for (int i = 0; i < 4; ++i) {
    const int k = right_landmarks[i];
    differences[i] = subject.landmark(side == kRight ? k : kMirroredLandmark[k]);
  }
  for (int i = 1; i < 4; ++i) {
    const float share =
        (differences[i].x - differences[0].x) / (differences[3].x - differences[0].x);
    knots[i] = std::max(share, knots[i - 1] + 0.1F);
  }
  for (int order = 1; order < 4; ++order) {
    for (int i = 3; i >= order; --i) {
      differences[i] = 1 / (knots[i] - knots[i - order]) * (differences[i] - differences[i - 1]);
    }
  }
}

Vector3 Eye::Lid::at(float t) const {
  Vector3 point = differences[3];
  for (int i = 2; i >= 0; --i) point = differences[i] + (t - knots[i]) * point;
  return point;
}

Eye::Eye(const Sitter& subject, Side side, const EyeStyle& style)
    : style_(style),
      side_(side),
      upper_(subject, side, {39, 38, 37, 36}),
      lower_(subject, side, {39, 40, 41, 36}),
      inner_x_(upper_.at(0).x),
      outer_x_(upper_.at(1).x),
      closure_(clamp01(1 - subject.lid_gap(side) / 0.8F)),
      centre_(subject.vertices[subject.head->eyeballs[side].centre]),
      radius_(length(subject.vertices[subject.head->eyeballs[side].rim] - centre_)) {
  const float swing = std::min(kPupilArm / radius_, 1.0F);
  const float x =
      swing * std::sin(subject.gaze.yaw) * std::cos(subject.gaze.pitch) + 0.04F * sign_of(side);
  const float y = swing * std::sin(subject.gaze.pitch) - 0.03F;
  look_ = {x, y, std::sqrt(1 - x * x - y * y)};
}

float Eye::along(Vector3 point) const { return (point.x - inner_x_) / (outer_x_ - inner_x_); }

float Eye::lid_reflectance(Vector3 point, float painted, float bare) const {
  const float t = along(point);
  const float within = ramp(t, -0.2F, 0.05F) * ramp(t, 1.25F, 1);
  if (within == 0) return painted;
  const float above = point.y - upper_.at(clamp01(t)).y;
  const float below = lower_.at(clamp01(t)).y - point.y;
  const float between_corners = ramp(t, -0.08F, 0.15F) * ramp(t, 1.1F, 0.95F);
  constexpr float kLash = 0.01F;
  if (below > above) {
    const float skin = mix(painted, std::min(painted, bare), within * ramp(below, 0.3F, 0.1F));
    return mix(skin, kLash, style_.lower_liner * between_corners * ramp(below, 0.2F, 0.05F));
  }
  // A closing lid unfolds skin that the photograph never showed.
  const float arch = bell(t - 0.5F, 0.95F);
  const float crease = arch * (style_.crease_height + 0.65F * closure_);
  const float repainted = std::max(style_.repainted, ramp(closure_, 0.15F, 0.5F));
  const float lid = within * ramp(above, crease + 0.45F, crease);
  float skin = mix(painted, bare * mix(0.7F, 1.0F, ramp(t, -0.1F, 0.45F)), lid * repainted);
  skin *= mix(1.0F, style_.lid_tint, within * ramp(above, crease + 0.7F, crease));
  skin *=
      1 - style_.crease * repainted * within * (1 - 0.65F * closure_) * bell(above - crease, 0.17F);
  const float width = style_.liner_width * (0.6F + 0.6F * clamp01(t)) + 0.04F * closure_;
  return mix(skin, kLash,
             style_.liner * between_corners * ramp(above, width + 0.07F, width - 0.05F));
}

float Eye::ball_reflectance(Vector3 normal) const {
  const float from_pupil = radius_ * length(normal - look_);
  const float limbus = 1 - 0.6F * ramp(from_pupil, 0.7F * style_.iris_radius, style_.iris_radius);
  const float iris =
      mix(0.006F, style_.iris * limbus, ramp(from_pupil - style_.pupil_radius, -0.04F, 0.04F));
  return mix(iris, style_.sclera, ramp(from_pupil - style_.iris_radius, -0.05F, 0.07F));
}

void Eye::draw_ball(Canvas& canvas, const Camera& camera, const Light& light) const {
  constexpr int kColumns = 13;
  constexpr int kRows = 9;
  Vertices points;
  std::vector<float> diffuse;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const float azimuth = 0.25F * (column - 6);
      const float elevation = 0.22F * (4 - row);
      const Vector3 normal{std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                           std::cos(azimuth) * std::cos(elevation)};
      points.push_back(centre_ + radius_ * normal);
      diffuse.push_back(light.at(points.back(), normal).diffuse);
    }
  }
  // The cornea is more curved than the ball, which draws its reflection towards the pupil.
  const Vector3 glint = unit(mix(look_, light.halfway(), 0.5F));
  const float glint_light = style_.catchlight * light.level();
  canvas.fill(camera.project(points), grid_triangles(kColumns, kRows), [&](const SurfacePoint& at) {
    const Vector3 point = at.of(points);
    const Vector3 normal = unit(point - centre_);
    const float t = along(point);
    const float under_lid = upper_.at(clamp01(t)).y - point.y;
    const float shade = (1 - style_.lid_shade * ramp(under_lid, 0.45F, 0)) *
                        (1 - 0.65F * ramp(std::abs(t - 0.5F), 0.2F, 0.48F));
    const float glinting =
        ramp(radius_ * length(normal - glint) / style_.catchlight_radius, 1.3F, 0.6F);
    return shade * (ball_reflectance(normal) * at.of(diffuse) + glinting * glint_light);
  });
}

// Open lashes curl up, and shut ones lie down over the lower lid.
void Eye::draw_lashes(Canvas& canvas, const Light& light, Random& random) const {
  constexpr int kCount = 36;
  const float rise = mix(0.1F, -0.75F, closure_);
  for (int i = 0; i < kCount; ++i) {
    const float t = 0.12F + 0.88F * (i + random.uniform()) / kCount;
    const float reach = style_.lash_length * random.uniform(0.6F, 1) * bell(t - 0.65F, 1);
    const Vector3 root = upper_.at(t) + Vector3{0, 0.02F, 0.06F};
    const Vector3 out =
        reach / 2 * unit(Vector3{sign_of(side_) * (t - 0.35F) + random.within(0.15F), rise, 0.8F});
    const std::array path = {root, root + out, root + 2 * out + Vector3{0, 0.25F * reach, 0}};
    canvas.stroke(path, style_.lash_width, 0.012F * light.level(), 0.8F);
  }
}

}  // namespace freckle::train
