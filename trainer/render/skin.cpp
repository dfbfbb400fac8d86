#include "trainer/render/skin.h"

#include <opencv2/imgproc.hpp>

#include "trainer/render/photography.h"

namespace freckle::train {
namespace {

// Each vertex's place in the photograph. The fit comes near its points, and a smooth warp makes up
// the rest, keeping the jaw a little inside the outline so that no background gets onto the skin.
std::vector<Point> places_in_photograph(const Head& head, const Vertices& shape,
                                        const Camera& camera, std::span<const Point> landmarks) {
  std::vector<Point> places;
  places.reserve(shape.size());
  for (const Vector3 vertex : shape) places.push_back(camera.pixel_of(vertex));
  const float per_reach = 1 / (6 * camera.pixels_per_cm);
  const auto influence = [per_reach](Point a, Point b) {
    return square(square(1 / (1 + per_reach * length(a - b))));
  };
  Landmarks anchors;
  for (int k = 0; k < kLandmarkCount; ++k) anchors[k] = places[head.landmarks[k]];
  cv::Mat1f influences(kLandmarkCount, kLandmarkCount);
  cv::Mat1f shifts(kLandmarkCount, 2);
  for (int k = 0; k < kLandmarkCount; ++k) {
    Point shift = is_labelled(landmarks[k]) ? landmarks[k] - anchors[k] : Point{};
    if (k < 17) shift += 0.03F * (anchors[30] - anchors[k]);
    shifts(k, 0) = shift.x;
    shifts(k, 1) = shift.y;
    for (int j = 0; j < kLandmarkCount; ++j) influences(k, j) = influence(anchors[k], anchors[j]);
    influences(k, k) += 0.01F;
  }
  cv::Mat1f pulls;
  cv::solve(influences, shifts, pulls);
  std::vector<Point> warped = places;
  for (int k = 0; k < kLandmarkCount; ++k) {
    const Point pull{pulls(k, 0), pulls(k, 1)};
    const Point anchor = anchors[k];
    for (std::size_t i = 0; i < places.size(); ++i)
      warped[i] += influence(places[i], anchor) * pull;
  }
  return warped;
}

cv::Mat1f blurred(const cv::Mat1f& texture, float centimetres) {
  constexpr int kShrink = 4;
  cv::Mat1f small;
  cv::resize(texture, small, texture.size() / kShrink, 0, 0, cv::INTER_AREA);
  cv::GaussianBlur(small, small, {}, centimetres * SkinChart::kTexelsPerCm / kShrink);
  cv::Mat1f result;
  cv::resize(small, result, texture.size());
  return result;
}

// Replaces what is not trusted by the trusted skin around it, and far from any by the cheeks' tone.
cv::Mat1f filled(const cv::Mat1f& texture, const cv::Mat1f& trust, float reach) {
  const cv::Mat1f sum = blurred(texture.mul(trust), reach);
  const cv::Mat1f weight = blurred(trust, reach);
  cv::Mat1f result(texture.size());
  for (int i = 0; i < SkinChart::kWidth * SkinChart::kHeight; ++i) {
    result[0][i] = mix(sum[0][i] / (weight[0][i] + 0.02F), texture[0][i], trust[0][i]);
  }
  return result;
}

float cheek_tone(const SkinChart& chart, cv::Mat1f& texture) {
  std::vector<float> tones{0};
  chart.paint(texture, -1, 2, 0.55F, [&](float texel, Vector3) { tones.push_back(texel); });
  const auto median = tones.begin() + std::ssize(tones) / 2;
  std::ranges::nth_element(tones, median);
  return *median;
}

// Light from one side would fight the render's own.
void even_out_light(cv::Mat1f& texture) {
  const cv::Mat1f light = blurred(texture, 1.2F);
  cv::Mat1f mirrored;
  cv::flip(light, mirrored, 1);
  texture -= 0.4 * (light - mirrored);
}

// A wide band, since a labeller's brow points can be well off the hairs.
cv::Mat1f erase_brows(const SkinChart& chart, const cv::Mat1f& texture) {
  cv::Mat1f trust(texture.size(), 1.0F);
  chart.paint(trust, 3.5F, 9, 1.2F, [](float& texel, Vector3 p) {
    const float x = std::abs(p.x);
    const float lowest = 4.45F - 0.5F * ramp(x, 4.5F, 6);
    const float highest = 7.7F - 0.06F * square(x - 3);
    texel = 1 - ramp(p.y, lowest - 0.1F, lowest + 0.35F) *
                    ramp(p.y, highest + 0.4F, highest - 0.4F) * ramp(x, 7, 6.4F) * ramp(x, 0, 0.4F);
  });
  // The eyes are darker than the skin under a brow, so they must not seep into it.
  cv::Mat1f donors = trust.clone();
  chart.paint(donors, 2.4F, 5.5F, 0.9F, [](float& texel, Vector3) { texel *= 0.04F; });
  const cv::Mat1f bare = filled(texture, donors, 0.9F);
  return cv::Mat(bare + trust.mul(texture - bare));
}

}  // namespace

bool makes_a_skin(const HeadFit& fit) {
  return fit.camera.pixels_per_cm >= 4.5F && fit.camera.towards_camera().z > 0.92F;
}

Skin lift_skin(const Head& head, const SkinChart& chart, const LabelledFace& photograph,
               const HeadFit& fit) {
  const Vertices shape = head.shaped(fit.morph);
  const std::vector<Point> places =
      places_in_photograph(head, shape, fit.camera, photograph.landmarks);
  const Vertices normals = vertex_normals(shape, head.parts[Head::kSkin]);
  const Vector3 view = fit.camera.towards_camera();
  std::vector<float> seen(shape.size());
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const Vector3 p = head.rest[i];
    const float middle = ramp(p.z, 7.5F, 8.5F) * ramp(p.y, -7, -6);
    seen[i] = std::max(ramp(dot(normals[i], view), 0.3F, 0.65F) * ramp(p.z, 4, 6), middle) *
              ramp(p.y, 10.5F, 8.5F);
  }

  cv::Mat1b image = as_mat(*photograph.image).clone();
  const float pixels_per_texel = fit.camera.pixels_per_cm / SkinChart::kTexelsPerCm;
  if (pixels_per_texel > 1.5F) cv::GaussianBlur(image, image, {}, 0.4 * pixels_per_texel);
  cv::Mat1f texture(SkinChart::kHeight, SkinChart::kWidth);
  cv::Mat1f trust(texture.size());
  for (int y = 0; y < texture.rows; ++y) {
    for (int x = 0; x < texture.cols; ++x) {
      const SurfacePoint& point = chart.surface({static_cast<float>(x), static_cast<float>(y)});
      trust(y, x) = point.of(seen);
      texture(y, x) = 12 + (trust(y, x) > 0 ? sample(image, point.of(places)) : 0);
    }
  }
  cv::log(texture, texture);
  texture = 2.2 * (texture - cheek_tone(chart, texture));
  texture = filled(texture, trust, 1);
  even_out_light(texture);
  return {likeness_of(head, fit.morph), texture, erase_brows(chart, texture)};
}

}  // namespace freckle::train
