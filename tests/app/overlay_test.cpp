// What is drawn over a frame and beside it, as shapes.
#include "app/desktop/overlay.h"

#include <gmock/gmock.h>

#include "app/desktop/panel.h"
#include "tests/app/made_up.h"

namespace freckle::app {
namespace {

using ::testing::Contains;
using ::testing::Field;

// The uppermost dot at `place`.
Colour colour_at(const Overlay& overlay, Point place) {
  Colour colour{.opacity = 0};
  for (const Dot& dot : overlay.dots) colour = dot.centre == place ? dot.colour : colour;
  return colour;
}

TEST(Overlay, TheSubjectsLeftIsGreenAndRightIsRedEvenInTheMirror) {
  const std::vector faces = {full_face()};
  for (const bool mirrored : {false, true}) {
    const Overlay overlay = overlay_of(result_with(faces), mirrored);
    const auto colour_of = [&](Keypoint keypoint) {
      const Point point = faces[0].keypoints[keypoint];
      return colour_at(overlay, {mirrored ? 319 - point.x : point.x, point.y});
    };
    EXPECT_GT(colour_of(kMouthLeftCorner).green, 2 * colour_of(kMouthLeftCorner).red);
    EXPECT_GT(colour_of(kRightEyeCenter).red, 2 * colour_of(kRightEyeCenter).green);
  }
}

TEST(Overlay, AnUncertainPointIsFainter) {
  std::vector faces = {full_face()};
  (*faces[0].expected_error)[kNoseTip] = 10;
  const Overlay overlay = overlay_of(result_with(faces), false);
  EXPECT_EQ(colour_at(overlay, faces[0].keypoints[kLeftEyeCenter]).opacity, 1);
  EXPECT_NEAR(colour_at(overlay, faces[0].keypoints[kNoseTip]).opacity, 0.25, 0.15);
}

TEST(Overlay, ThePoseAxisPointsWhereTheFaceDoes) {
  const std::vector faces = {full_face()};  // It looks to the image's right, and down.
  for (const bool mirrored : {false, true}) {
    const auto axis = overlay_of(result_with(faces), mirrored).strokes.back().points;
    EXPECT_EQ(axis[1].x < axis[0].x, mirrored);
    EXPECT_GT(axis[1].y, axis[0].y);
  }
}

TEST(Overlay, ShowsLandmarksAndTheOpenEyesPupilsOnlyWithAllPoints) {
  std::vector faces = {full_face()};
  (*faces[0].expression)[kEyeBlinkRight] = 0.9F;
  Result result = result_with(faces);
  for (const bool all_points : {false, true}) {
    result.all_points = all_points;
    const Overlay overlay = overlay_of(result, false);
    EXPECT_EQ(colour_at(overlay, faces[0].landmarks->back()).opacity > 0, all_points);
    EXPECT_EQ(colour_at(overlay, faces[0].pupils->left).opacity > 0, all_points);
    EXPECT_EQ(colour_at(overlay, faces[0].pupils->right).opacity, 0);
  }
}

TEST(Overlay, IdsStayInsideThePicture) {
  const std::vector faces = {full_face(1, {0, 230}), full_face(123, {330, -100})};
  for (const bool mirrored : {false, true}) {
    const Overlay overlay = overlay_of(result_with(faces), mirrored);
    ASSERT_EQ(overlay.patches.size(), 2);
    for (const Patch& patch : overlay.patches) {
      for (const Point p : patch.corners)
        EXPECT_TRUE(p.x >= 0 && p.y >= 0 && p.x < 320 && p.y < 240);
    }
  }
}

TEST(Panel, ExplainsTheColoursAndShowsTheExpressionWhollyBesideThePicture) {
  std::vector faces = {full_face()};
  faces[0].expression->fill(1);
  Panel panel;
  panel.record(result_with(faces));
  const Overlay overlay = panel.overlay(result_with(faces), {.all_points = true}, "", 320, 1);
  EXPECT_THAT(overlay.labels, Contains(Field(&Label::text, "the subject's left")));
  EXPECT_THAT(overlay.labels, Contains(Field(&Label::text, "jawOpen")));
  const auto expect_beside = [](Point p) {
    EXPECT_TRUE(p.x > 320 && p.x < 320 + Panel::kWidth && p.y > 0 && p.y < Panel::kHeight);
  };
  for (const Label& label : overlay.labels) expect_beside(label.start);
  for (const Patch& patch : overlay.patches) std::ranges::for_each(patch.corners, expect_beside);
  for (const Stroke& stroke : overlay.strokes) std::ranges::for_each(stroke.points, expect_beside);
}

TEST(Panel, ForgetsOldFrames) {
  Panel panel;
  panel.record({.track_seconds = 0.0025});
  const auto labels_after = [&](int frames) {
    for (int i = 0; i < frames; ++i) panel.record(result_with({}));
    return panel.overlay(result_with({}), {}, "", 0, 1).labels;
  };
  EXPECT_THAT(labels_after(10), Contains(Field(&Label::text, "peak 2.5 ms")));
  EXPECT_THAT(labels_after(1000), Contains(Field(&Label::text, "peak 40 us")));
}

}  // namespace
}  // namespace freckle::app
