#include "trainer/render/render.h"

#include <fmt/format.h>

#include <numeric>
#include <opencv2/core.hpp>

#include "freckle/error.h"
#include "trainer/render/clothes.h"
#include "trainer/render/face.h"
#include "trainer/render/glasses.h"
#include "trainer/render/hair.h"
#include "trainer/render/hands.h"
#include "trainer/render/labels.h"
#include "trainer/render/mask.h"
#include "trainer/render/photography.h"
#include "trainer/render/scenery.h"

namespace freckle::train {
namespace {

constexpr int kNonFaceSide = 256;

class Renderer {
 public:
  explicit Renderer(const RenderSources& sources)
      : sources_(sources), chart_(*sources.head), skull_(*sources.head) {}

  [[nodiscard]] Skin lift(const LabelledFace& photograph, const HeadFit& fit) const {
    return lift_skin(*sources_.head, chart_, photograph, fit);
  }

  [[nodiscard]] LabelledFace render(const Skin& skin, bool has_exact_brows, Random random) const {
    const Subject subject = make_subject(*sources_.head, skin.likeness, Canvas::kSide, random);
    const bool keeps_brows = random.chance(has_exact_brows ? 0.6F : 0.2F);
    const Complexion complexion = paint_complexion(chart_, skin, subject, keeps_brows, random);
    const EyeStyle style(subject, random);
    const std::array eyes = {Eye(subject, kLeft, style), Eye(subject, kRight, style)};
    std::vector<Sheet> sheets = dress(skull_, subject, random);
    const bool is_masked = subject.expression[kJawOpen] < 0.4F && random.chance(0.125F);
    if (is_masked) sheets.insert(sheets.begin(), make_mask(chart_, subject, random));
    const Light light(subject, sheets, random);

    Canvas canvas(subject.camera, make_backdrop(sources_.backgrounds, Canvas::kSide,
                                                light.is_from_behind(), random));
    draw_face(canvas, chart_, subject, complexion, eyes, light, random);
    if (is_masked) draw_ear_loops(canvas, chart_, subject, sheets.front(), light, random);
    for (const Sheet& sheet : sheets) canvas.draw(sheet, light);
    if (random.chance(0.29F)) draw_glasses(canvas, subject, light, random);
    if (random.chance(0.1F)) draw_stray_hair(canvas, subject, light, random);
    if (!sources_.hands.empty() && random.chance(0.11F)) {
      draw_hand(canvas, *random.pick(sources_.hands).image, subject, light, random);
    }

    LabelledFace face = label_render(chart_, subject, complexion, eyes, canvas, has_exact_brows);
    face.image = share_image(develop(canvas.light(), Canvas::kFinalSide, random));
    return face;
  }

 private:
  const RenderSources& sources_;
  Chart chart_;
  Skull skull_;
};

// The numbers of the renders that wear each skin.
std::vector<std::vector<int>> deal_renders(std::vector<double> weights, int count, Random random) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  if (weights.empty() || !(weights.back() > 0)) {
    throw Error(
        "no photograph makes a skin; one needs 68 points on a face that looks ahead, with 40 "
        "pixels or more between the eyes' outer corners");
  }
  std::vector<std::vector<int>> renders(weights.size());
  for (int i = 0; i < count; ++i) {
    renders[std::ranges::upper_bound(weights, random.uniform() * weights.back()) - weights.begin()]
        .push_back(i);
  }
  return renders;
}

}  // namespace

FaceSet render_faces(const RenderSources& sources, int count, std::uint64_t seed) {
  cv::setNumThreads(0);  // The faces are shared out already.
  const FaceSet& skins = sources.skins;
  std::vector<HeadFit> fits(skins.size());
  std::vector<double> weights(skins.size());
#pragma omp parallel for schedule(dynamic, 16)
  for (std::size_t s = 0; s < skins.size(); ++s) {
    const std::optional<HeadFit> fit = fit_head(*sources.head, skins[s].landmarks);
    if (!fit || !makes_a_skin(*fit)) continue;
    fits[s] = *fit;
    weights[s] = s < sources.skin_weights.size() ? sources.skin_weights[s] : 1;
  }

  // A skin is lifted once, for all its renders, and then dropped.
  const Random random(seed);
  const std::vector<std::vector<int>> renders = deal_renders(weights, count, random);
  const Renderer renderer(sources);
  FaceSet faces(count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t s = 0; s < skins.size(); ++s) {
    if (renders[s].empty()) continue;
    const Skin skin = renderer.lift(skins[s], fits[s]);
    const bool has_exact_brows = s < sources.exact_brows.size() && sources.exact_brows[s];
    for (const int i : renders[s]) {
      faces[i] = renderer.render(skin, has_exact_brows, random.fork(i));
      faces[i].name = fmt::format("render_{:06}", i);
      faces[i].photograph = skins[s].photograph;
    }
  }
  return faces;
}

FaceSet render_non_faces(int count, std::uint64_t seed, const FaceSet& textures) {
  cv::setNumThreads(0);
  FaceSet scenes(count);
#pragma omp parallel for schedule(dynamic, 16)
  for (int i = 0; i < count; ++i) {
    Random random = Random(seed).fork(i);
    scenes[i].name = scenes[i].photograph = fmt::format("scenery_{:06}", i);
    scenes[i].image = share_image(make_scenery(kNonFaceSide, textures, random));
  }
  return scenes;
}

std::string describe_renderer() { return "renderer 3"; }

}  // namespace freckle::train
