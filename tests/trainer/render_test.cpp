#include "trainer/render/render.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <omp.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"
#include "tests/trainer/toy_head.h"
#include "trainer/data/points.h"
#include "trainer/render/camera.h"
#include "trainer/render/chart.h"
#include "trainer/render/photography.h"
#include "trainer/render/samples.h"

namespace freckle::train {
namespace {

using testing::HasSubstr;

constexpr float kPixelsPerCm = 160 / 30.0F;

Head load_head(const std::string& bytes) {
  return Head::load(ScratchFolder().write("head.safetensors", bytes));
}

const Head& toy_head() {
  static const Head head = load_head(ToyHead().bytes());
  return head;
}

LabelledFace photograph_of(const std::string& name, const HeadPose& pose = {},
                           const Morph& morph = {}, float pixels_per_cm = 6) {
  LabelledFace face{name, name, share_image(cv::Mat1b(200, 200, 150))};
  const Camera camera{axes_of(pose), {0, 3.7F, 10.4F}, {100, 80}, pixels_per_cm};
  const Vertices shape = toy_head().shaped(morph);
  for (const int vertex : toy_head().landmarks)
    face.landmarks.push_back(camera.pixel_of(shape[vertex]));
  return face;
}

RenderSources toy_sources() { return {&toy_head(), {photograph_of("ann"), photograph_of("bob")}}; }

FaceSet toy_renders() { return render_faces(toy_sources(), 96, 1); }

float degrees_between(const Axes& a, const Axes& b) {
  const float trace = dot(a.right, b.right) + dot(a.down, b.down) + dot(a.back, b.back);
  return std::acos(std::min((trace - 1) / 2, 1.0F)) / kRadiansPerDegree;
}

bool faces_ahead(const LabelledFace& face) { return face.axes.value().back.z > 0.9F; }

// Empty for NaN, so that missing labels compare equal.
std::vector<std::optional<float>> labels_of(const LabelledFace& face) {
  std::vector<std::optional<float>> labels;
  const auto add = [&](float x) {
    labels.push_back(std::isnan(x) ? std::nullopt : std::optional(x));
  };
  for (const Point point : all_points(face)) {
    add(point.x);
    add(point.y);
  }
  for (const float value : face.values) add(value);
  return labels;
}

TEST(Head, JoinsTheHalvesOfAShapeThatArkitHasWhole) {
  Morph morph;
  morph.expression[kBrowInnerUp] = 1;
  morph.expression[kEyeBlinkLeft] = 1;
  const Head& head = toy_head();
  const Vertices shape = head.shaped(morph);
  const auto rise = [&](int k) {
    return shape[head.landmarks[k]].y - head.rest[head.landmarks[k]].y;
  };
  EXPECT_NEAR(rise(21), 0.5, 1e-5);
  EXPECT_NEAR(rise(22), 0.5, 1e-5);
  EXPECT_NEAR(rise(43), -0.8, 1e-5);
  EXPECT_EQ(rise(38), 0);
}

TEST(Head, NamesWhatIsWrongWithADamagedFile) {
  const auto fault_of = [](const std::string& bytes) {
    return error_of([&] { load_head(bytes); });
  };
  const std::string whole = ToyHead().bytes();
  EXPECT_THAT(fault_of("v 0 0 0\nv 1 0 0\n"), HasSubstr("head.safetensors is not a head"));
  EXPECT_THAT(fault_of(whole.substr(0, whole.size() - 1)), HasSubstr("cut short"));
  ToyHead astray;
  astray.landmarks[3] = 99'999;
  EXPECT_THAT(fault_of(astray.bytes()), HasSubstr("a vertex that it lacks"));
  ToyHead infinite;
  infinite.vertices[7].x = kUnknown;
  EXPECT_THAT(fault_of(infinite.bytes()), HasSubstr("wild number"));
}

TEST(Rasteriser, CoversEachPixelOnceAndInterpolatesItsPlace) {
  Random random(1);
  Vertices grid;
  for (int row = 0; row < 12; ++row) {
    for (int column = 0; column < 12; ++column) {
      const float jitter = row % 2 == 0 ? 0 : 0.7F;  // Some vertices lie exactly on pixels.
      grid.push_back(
          {3 * column - 2 + random.within(jitter), 3 * row - 2 + random.within(jitter), 0});
    }
  }
  std::vector<int> visits(std::size_t{28} * 28);
  rasterise(grid, grid_triangles(12, 12), 28, 28, Sides::kOutside,
            [&](int pixel, float, const SurfacePoint& point) {
              const int row = pixel / 28;
              ++visits.at(pixel);
              EXPECT_NEAR(point.of(grid).x, pixel % 28, 1e-3);
              EXPECT_NEAR(point.of(grid).y, row, 1e-3);
            });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(LabelByFit, RecoversThePoseTheJawAndAWink) {
  Morph morph{{1.5F}};
  morph.expression[kJawOpen] = 0.6F;
  morph.expression[kEyeBlinkLeft] = 1;
  const HeadPose pose{25, -12, 8};
  FaceSet faces = {photograph_of("ann", pose, morph), LabelledFace{"unlabelled"}};
  label_by_fit(toy_head(), faces);
  EXPECT_LT(degrees_between(faces[0].axes.value(), axes_of(pose)), 2);
  EXPECT_NEAR(faces[0].values[kJawOpen], 0.6, 0.05);
  EXPECT_NEAR(faces[0].values[kEyeBlinkLeft], 1, 0.05);
  EXPECT_EQ(faces[0].values[kEyeBlinkRight], 0);
  EXPECT_TRUE(std::isnan(faces[0].values[kGazeYaw]));
  EXPECT_FALSE(faces[1].axes);
}

TEST(Renderer, GivesTheSameFacesOnAnyNumberOfThreadsAndOthersForAnotherSeed) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const FaceSet alone = render_faces(toy_sources(), 20, 7);
  omp_set_num_threads(3);
  const FaceSet together = render_faces(toy_sources(), 20, 7);
  omp_set_num_threads(threads);
  const FaceSet others = render_faces(toy_sources(), 20, 8);
  for (int i = 0; i < 20; ++i) {
    EXPECT_EQ(alone[i].image->pixels, together[i].image->pixels);
    EXPECT_EQ(labels_of(alone[i]), labels_of(together[i]));
    EXPECT_NE(alone[i].image->pixels, others[i].image->pixels);
  }
}

TEST(Renderer, WearsOnlyWeightedSkinsThatAreLargeAndFaceAhead) {
  const RenderSources sources{
      &toy_head(),
      {photograph_of("unweighted"), photograph_of("turned", {50}), photograph_of("good"),
       photograph_of("small", {}, {}, 2), LabelledFace{"unlabelled"}},
      {0, 5, 1, 5, 5}};
  for (const LabelledFace& face : render_faces(sources, 24, 1)) EXPECT_EQ(face.photograph, "good");
  const RenderSources useless{&toy_head(), {LabelledFace{"unlabelled"}}};
  EXPECT_THAT(error_of([&] { render_faces(useless, 1, 1); }), HasSubstr("68 points"));
}

TEST(Renderer, LabelsAPhotographsBrowsOnlyIfTheyAreExact) {
  RenderSources sources = toy_sources();
  sources.exact_brows = {true, false};
  std::map<std::string, int> unlabelled;
  for (const LabelledFace& face : render_faces(sources, 96, 1)) {
    unlabelled[face.photograph] += !is_fully_labelled(face);
  }
  EXPECT_EQ(unlabelled.at("ann"), 0);
  EXPECT_GT(unlabelled.at("bob"), 0);
}

TEST(Renderer, GivesAxesThatAgreeWithItsPoints) {
  FaceSet renders = toy_renders();
  std::erase_if(renders, [](const LabelledFace& face) { return face.axes.value().back.z < 0.75F; });
  FaceSet fitted = renders;
  for (LabelledFace& face : fitted) face.axes.reset();
  label_by_fit(toy_head(), fitted);
  ASSERT_GT(renders.size(), 30U);
  float sum = 0;
  for (std::size_t i = 0; i < renders.size(); ++i)
    sum += degrees_between(renders[i].axes.value(), fitted[i].axes.value());
  EXPECT_LT(sum / renders.size(), 7);  // The fit knows neither the lens nor the reshaping.
}

TEST(Renderer, CallsAnEyeShutWhenItsLidsMeetAndThenGivesNoPupil) {
  std::array<int, 2> counts{};
  for (const LabelledFace& face : toy_renders()) {
    const float blink = face.values[kEyeBlinkLeft];
    if (!faces_ahead(face) || std::isnan(blink)) continue;
    const std::vector<Point>& p = face.landmarks;
    const float gap = (p[46].y + p[47].y - p[43].y - p[44].y) / 2 / kPixelsPerCm;
    EXPECT_NEAR(blink, clamp01(1 - gap / 0.65F), 0.25) << face.name;
    EXPECT_EQ(is_labelled(face.pupils.left), blink <= 0.55F) << face.name;
    ++counts[blink > 0.5F];
  }
  EXPECT_THAT(counts, testing::Each(testing::Gt(3)));
}

TEST(Renderer, PutsPupilsOnTheDarkOfTheEyeAndMovesThemWithTheGaze) {
  std::array<float, 5> greys{};  // At the pupil, and beside it.
  const std::array<Point, 5> steps = {{{0, 0}, {2, 0}, {-2, 0}, {3, 0}, {-3, 0}}};
  Point agreement;
  for (const LabelledFace& face : toy_renders()) {
    if (!faces_ahead(face) || !is_labelled(face.pupils.left)) continue;
    for (int i = 0; i < 5; ++i)
      greys[i] += sample(as_mat(*face.image), face.pupils.left + steps[i]);
    const Point shift = face.pupils.left - 0.5F * (face.landmarks[42] + face.landmarks[45]);
    agreement += {shift.x * face.values[kGazeYaw], -shift.y * face.values[kGazePitch]};
  }
  EXPECT_EQ(std::ranges::min(greys), greys[0]);
  EXPECT_GT(agreement.x, 0);
  EXPECT_GT(agreement.y, 0);
}

TEST(Renderer, KeepsTheFarJawOnTheOutlineOfATurnedHead) {
  int turned = 0;
  for (const LabelledFace& face : toy_renders()) {
    const Axes axes = face.axes.value();
    if (std::abs(axes.right.z) < 0.6F || std::abs(axes.right.z) > 0.85F || axes.down.y < 0.95F)
      continue;
    ++turned;
    const Point cheek = axes.right.z > 0 ? face.landmarks[13] - face.landmarks[54]
                                         : face.landmarks[48] - face.landmarks[3];
    EXPECT_GT(cheek.x, -0.3F * kPixelsPerCm) << face.name;
  }
  EXPECT_GT(turned, 3);
}

TEST(Renderer, WritesSamplesThatReadBackWithEveryLabel) {
  const ScratchFolder folder;
  const FaceSet faces = render_faces(toy_sources(), 16, 3);
  const FaceSet read = read_faces(write_samples(folder.path(), faces));
  ASSERT_EQ(read.size(), faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    EXPECT_EQ(read[i].image->pixels, faces[i].image->pixels);
    EXPECT_LT(degrees_between(read[i].axes.value(), faces[i].axes.value()), 0.2);
    const auto written = labels_of(faces[i]);
    const auto found = labels_of(read[i]);
    for (std::size_t k = 0; k < written.size(); ++k)
      EXPECT_NEAR(found[k].value_or(-99), written[k].value_or(-99), 1e-3);
  }
}

TEST(Renderer, CutsAHandFromItsGroundByColourAndHidesWhatItCovers) {
  const ScratchFolder folder;
  cv::Mat3b photograph(100, 100, cv::Vec3b(150, 150, 150));
  cv::imwrite((folder / "empty.png").string(), photograph);
  cv::rectangle(photograph, cv::Rect(28, 20, 44, 80), cv::Scalar(110, 138, 190), cv::FILLED);
  cv::imwrite((folder / "hand.png").string(), photograph);
  RenderSources sources = toy_sources();
  sources.hands = read_hands(folder.path());
  ASSERT_EQ(sources.hands.size(), 1U);
  EXPECT_NEAR(as_mat(*sources.hands[0].image)(60, 50), 128, 2);
  EXPECT_EQ(as_mat(*sources.hands[0].image)(60, 20), 0);

  const auto hidden_mouths = [](const FaceSet& faces) {
    return std::ranges::count_if(
        faces, [](const LabelledFace& face) { return std::isnan(face.values[kJawOpen]); });
  };
  EXPECT_GT(hidden_mouths(render_faces(sources, 96, 1)), hidden_mouths(toy_renders()));
}

TEST(Renderer, MakesUnlabelledScenesThatFollowTheSeed) {
  const FaceSet scenes = render_non_faces(12, 1, {photograph_of("texture")});
  ASSERT_EQ(scenes.size(), 12U);
  EXPECT_EQ(scenes[0].image->width, 256);
  EXPECT_TRUE(scenes[0].landmarks.empty());
  EXPECT_NE(scenes[0].image->pixels, scenes[1].image->pixels);
  EXPECT_EQ(scenes[0].image->pixels,
            render_non_faces(1, 1, {photograph_of("texture")})[0].image->pixels);
}

}  // namespace
}  // namespace freckle::train
