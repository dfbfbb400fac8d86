#include "trainer/render/complexion.h"

namespace freckle::train {
namespace {

// A left brow, in centimetres on the head at rest. `t` runs from 0 at its head to 1 at its tail.
struct Brow {
  Point head;
  Point tail;
  float peak = 0;  // The t of the arch's top.
  float arch = 0;
  float thickness = 0;
  float taper = 0;  // The share of the thickness that is gone at the tail.

  [[nodiscard]] float middle(float t) const {
    const float from_peak = (t - peak) / (t < peak ? peak : 1 - peak);
    return mix(head.y, tail.y, t) + arch * (1 - square(from_peak));
  }
  [[nodiscard]] float half_thickness(float t) const {
    return thickness / 2 * (1 - taper * ramp(t, 0.4F, 1.05F)) *
           (0.7F + 0.3F * ramp(t, -0.05F, 0.12F));
  }
};

Brow make_brow(bool is_groomed, Random& random) {
  const float height = normal(random, is_groomed ? 5.25F : 5.05F, 0.25F);
  return {{normal(random, 1.12F, 0.23F), height},
          {normal(random, 5.85F, 0.24F), height + normal(random, -0.28F, 0.27F)},
          random.uniform(0.48F, 0.7F),
          normal(random, is_groomed ? 0.7F : 0.58F, 0.15F),
          is_groomed ? random.uniform(0.35F, 0.9F) : random.uniform(0.5F, 1.2F),
          random.uniform(0.45F, 0.8F)};
}

// iBUG's points run along the upper half of the brow, and end where its hairs do.
BrowPoints landmarks_of(const Brow& brow, const SkinChart& chart, Side side) {
  constexpr std::array kAlong = {0.0F, 0.27F, 0.55F, 0.82F, 1.02F};
  constexpr std::array kAbove = {0.15F, 0.45F, 0.5F, 0.5F, 0.0F};
  BrowPoints points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float t = kAlong[i];
    points[i] = chart.facing(sign_of(side) * mix(brow.head.x, brow.tail.x, t),
                             brow.middle(t) + kAbove[i] * brow.half_thickness(t));
  }
  return points;
}

}  // namespace

std::array<BrowPoints, 2> paint_brows(const SkinChart& chart, const Sitter& subject,
                                      cv::Mat1f& reflectance, Random& random) {
  const Brow left = make_brow(subject.wears_make_up, random);
  std::array<Brow, 2> brows = {left, left};
  brows[kRight].head += {normal(random, 0, 0.08F), normal(random, 0, 0.06F)};
  brows[kRight].tail += {normal(random, 0, 0.1F), normal(random, 0, 0.1F)};
  const float tone = std::min(subject.hair_tone, subject.skin_tone * random.uniform(0.1F, 0.4F));
  const float density = random.chance(subject.is_child ? 0.6F : 0.2F) ? random.uniform(0.25F, 0.6F)
                                                                      : random.uniform(0.65F, 1.1F);
  const float softness = random.uniform(0.1F, subject.wears_make_up ? 0.22F : 0.35F);
  const float fade = random.uniform(0, 0.6F);
  const float roughness = random.uniform(0.1F, subject.wears_make_up ? 0.3F : 0.6F);
  const float socket = random.uniform(-0.45F, 0.1F);
  const Noise noise(random);
  chart.paint(reflectance, 3.3F, 8, 1.1F, [&](float& texel, Vector3 p) {
    const Brow& brow = brows[p.x > 0 ? kLeft : kRight];
    const float x = std::abs(p.x);
    const float t = (x - brow.head.x) / (brow.tail.x - brow.head.x);
    const float above = p.y - brow.middle(std::clamp(t, -0.1F, 1.1F));
    // The skin under an erased brow is a guess, so the shade of the eye's socket varies.
    texel *= 1 - socket * bell(p.y - 4.9F, 1.1F) * bell(x - 2.2F, 2.2F);
    if (std::abs(above) > 1.2F) return;
    // Hairs stand up at the brow's head, and lie flat further out.
    const float hairs = noise(p.x * mix(7.0F, 2.5F, clamp01(3 * t)), 6 * (above - 0.3F * x));
    const float inside = brow.half_thickness(t) - std::abs(above) + 0.3F * roughness * hairs;
    const float cover = ramp(inside, -softness, softness) *
                        ramp(x - brow.head.x, -0.3F, 0.25F + softness) *
                        ramp(brow.tail.x - x, -0.25F, 0.1F) * (1 - fade * ramp(t, 0.5F, 1));
    texel = mix(texel, tone, clamp01(density * cover * (1 + roughness * hairs)));
  });
  return {landmarks_of(brows[kLeft], chart, kLeft), landmarks_of(brows[kRight], chart, kRight)};
}

}  // namespace freckle::train
