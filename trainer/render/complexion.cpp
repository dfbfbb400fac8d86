#include "trainer/render/complexion.h"

#include <opencv2/imgproc.hpp>

namespace freckle::train {
namespace {

// The lines that an expression presses into the skin, which the mesh is too coarse to show.
void paint_creases(const SkinChart& chart, const Sitter& subject, const Skin& skin,
                   cv::Mat1f& reflectance, Random& random) {
  const Expression& e = subject.expression;
  const float depth = subject.is_child ? 0.2F : random.uniform(0.2F, 0.65F);
  const Noise noise(random);
  const float raised = depth * e[kBrowInnerUp];
  const float knitted = depth * (e[kBrowDownLeft] + e[kBrowDownRight]) / 2;
  if (raised + knitted > 0) {
    const float spacing = random.uniform(5, 8);
    chart.paint(reflectance, 4, 10.5F, 0.8F, [&](float& texel, Vector3 p) {
      const float line =
          std::sin(spacing * (p.y + 0.012F * square(p.x)) + 1.5F * noise(0.5F * p.x, p.y));
      texel *= 1 - raised * ramp(line, 0, 1) * bell(p.y - 8.3F, 2.2F) * bell(p.x, 6.5F);
      texel *= 1 - knitted * bell(std::abs(p.x) - 0.55F, 0.35F) * bell(p.y - 5.6F, 1.6F);
    });
  }
  const float folded =
      depth * clamp01(e[kMouthSmileLeft] - skin.likeness.expression[kMouthSmileLeft] +
                      e[kNoseSneerLeft] + 0.3F * e[kJawOpen]);
  chart.paint(reflectance, -5.5F, 1, 0.55F, [&](float& texel, Vector3 p) {
    const float outside = std::abs(p.x) - (3.35F - 0.085F * square(p.y + 3.8F));
    texel *= 1 - folded * bell(outside, outside > 0 ? 0.6F : 0.3F) * bell(p.y + 2, 3.3F);
  });
}

cv::Mat1f lips_of(const SkinChart& chart, const Head& head) {
  constexpr int kFractionBits = 4;
  std::vector<cv::Point> outline;
  for (int k = 48; k < 60; ++k) {
    const Point texel = (1 << kFractionBits) * chart.vertex_texels()[head.landmarks[k]];
    outline.emplace_back(cvRound(texel.x), cvRound(texel.y));
  }
  cv::Mat1b mask(SkinChart::kHeight, SkinChart::kWidth, std::uint8_t{0});
  cv::fillPoly(mask, std::vector{outline}, 255, cv::LINE_8, kFractionBits);
  cv::GaussianBlur(mask, mask, {3, 3}, 0);
  cv::Mat1f lips;
  mask.convertTo(lips, CV_32F, 1 / 255.0);
  return lips;
}

void paint_lips(const SkinChart& chart, const Sitter& subject, cv::Mat1f& reflectance,
                Random& random) {
  const bool has_lipstick = subject.wears_make_up && random.chance(0.6F);
  const float pale = subject.skin_tone < 0.15F ? 1.35F : 0.95F;
  const float tint = has_lipstick ? random.uniform(0.25F, 0.8F) : pale * random.uniform(0.62F, 1);
  const cv::Mat1f lips = lips_of(chart, *subject.head);
  chart.paint(reflectance, -5, -2, 0.4F, [&](float& texel, Vector3) {
    // The cap keeps the photograph's teeth off the lips.
    const float lip = tint * std::min(texel, 0.95F * subject.skin_tone);
    texel = mix(texel, lip, lips[0][&texel - reflectance[0]]);
  });
}

// Returns the roots of its long hairs, if it has any.
std::vector<SurfacePoint> paint_beard(const SkinChart& chart, const Sitter& subject,
                                      cv::Mat1f& reflectance, Random& random) {
  const float density = random.uniform(0.25F, 1.1F);
  const float width = random.chance(0.3F) ? random.uniform(2.6F, 3.6F) : 9;  // A goatee, or full.
  const float chin = random.chance(0.85F) ? 1 : 0;
  const float moustache = random.uniform(1 - 0.6F * chin, 1);
  const float cheek_line = random.uniform(-3.6F, -2);
  const auto cover = [&](Vector3 p) {
    const float x = std::abs(p.x);
    const float jaw = ramp(cheek_line + 0.1F * square(std::max(x - 1.5F, 0.0F)) - p.y, -0.6F, 1) *
                      ramp(p.y, -10.5F, -8.5F) * ramp(p.z, 1.5F, 3) * ramp(width - x, -0.5F, 0.5F);
    const float upper_lip = ramp(-1.35F - 0.13F * x * x - p.y, -0.2F, 0.3F) *
                            ramp(p.y, -4.2F, -3.2F) * ramp(x, 3.5F, 2.8F);
    return std::max(chin * jaw, moustache * upper_lip) *
           ramp(length(Point{x / 2.7F, (p.y + 3.5F) / 1.1F}), 0.9F, 1.2F);
  };
  const Noise noise(random);
  chart.paint(reflectance, -11, 3, 1.5F, [&](float& texel, Vector3 p) {
    const float hairs = noise(6 * (p.x + std::copysign(10 - p.z, p.x)), 3.5F * p.y);
    texel = mix(texel, subject.hair_tone * (1 + 0.6F * hairs),
                clamp01(density * cover(p) * (1 + 0.35F * hairs)));
  });
  std::vector<SurfacePoint> roots;
  for (int i = 0; i < 900 && density > 0.85F; ++i) {
    const SurfacePoint& root =
        chart.surface(SkinChart::texel_at(random.within(1.3F), random.uniform(-8.5F, -3)));
    if (random.chance(square(cover(root.of(subject.head->rest))))) roots.push_back(root);
  }
  return roots;
}

// Pores and blotches, so that filled skin is no smoother than the photograph's, and the jaw's
// shade.
void paint_grain(const SkinChart& chart, cv::Mat1f& reflectance, Random& random) {
  const Noise noise(random);
  const float grain = random.uniform(0.02F, 0.12F);
  const float size = random.uniform(0.25F, 0.7F);
  const float shade = random.uniform(0.1F, 0.5F);
  for (int y = 0; y < reflectance.rows; ++y) {
    float* row = reflectance[y];
    for (int x = 0; x < SkinChart::kWidth; ++x) row[x] *= 1 + grain * noise(size * x, size * y);
  }
  chart.paint(reflectance, -12, -2, 2, [&](float& texel, Vector3 p) {
    texel *= 1 - shade * ramp(p.y + 0.62F * p.z, -1.2F, -3.2F);
  });
}

}  // namespace

Complexion paint_complexion(const SkinChart& chart, const Skin& skin, const Sitter& subject,
                            bool keeps_brows, Random& random) {
  Complexion complexion;
  cv::Mat1f& reflectance = complexion.reflectance;
  // The photograph's own shading is weakened, since the render adds more.
  const float contrast = random.uniform(0.6F, 1) * (subject.is_child ? 0.75F : 1);
  (keeps_brows ? skin.with_brows : skin.without_brows)
      .convertTo(reflectance, CV_32F, contrast, std::log(subject.skin_tone));
  cv::exp(reflectance, reflectance);
  paint_grain(chart, reflectance, random);
  paint_creases(chart, subject, skin, reflectance, random);
  paint_lips(chart, subject, reflectance, random);
  if (!keeps_brows) complexion.brows = paint_brows(chart, subject, reflectance, random);
  if (!subject.is_child && !subject.wears_make_up && random.chance(0.22F)) {
    complexion.beard_roots = paint_beard(chart, subject, reflectance, random);
  }
  return complexion;
}

}  // namespace freckle::train
