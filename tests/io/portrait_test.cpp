#include "io/demo/portrait.h"

#include <gtest/gtest.h>

#include "io/sources/open.h"
#include "tests/io/listener.h"
#include "tests/support/pixels.h"

namespace freckle::io {
namespace {

// The mean difference between the faces in two frames, as the tracker would cut them out.
double face_difference(const ImageView& a, const Placement& in_a, const ImageView& b,
                       const Placement& in_b) {
  const auto cut = [](const ImageView& image, const Placement& face) {
    std::vector<float> luma(24 * 24);
    Sampler().crop(image, face, 24, 24, luma);
    return GreyImage{24, 24, {luma.begin(), luma.end()}};
  };
  return mean_difference(cut(a, in_a).view(), cut(b, in_b).view());
}

class PortraitTest : public testing::Test {
 protected:
  Portrait first;
  Portrait second;
  Placement face = Placement::square({80, 60}, 48);
  ImageView reference = first.render(160, 120, {&face, 1});
};

TEST_F(PortraitTest, ShowsTheSameFaceInEachOfSeveralSquares) {
  const std::array faces = {Placement::square({70, 80}, 36, 2), Placement::square({230, 140}, 70)};
  const ImageView frame = second.render(320, 240, faces);
  for (const Placement& square : faces)
    EXPECT_LT(face_difference(reference, face, frame, square), 3);
  EXPECT_GT(face_difference(reference, face, frame, Placement::square({234, 140}, 70)), 6);
}

TEST_F(PortraitTest, HasTheSameLumaInEveryFormat) {
  using enum PixelFormat;
  for (const PixelFormat format : {kBgr, kRgb, kBgra, kRgba, kYuyv, kNv12}) {
    EXPECT_LT(face_difference(reference, face, second.render(160, 120, {&face, 1}, format), face),
              1);
  }
}

TEST_F(PortraitTest, MovesByATwentiethOfAPixel) {
  face.centre.x += 0.05F;
  EXPECT_GT(mean_difference(reference, second.render(160, 120, {&face, 1})), 0.05);
}

TEST_F(PortraitTest, TheDemoFollowsItsKnownMotionInGreyAndInColour) {
  const auto demo = open_source("demo", {.frame_rate = 0.7});
  while (const std::optional<Frame> frame = demo->read()) {
    const Placement square = Portrait::demo_face(640, 480, frame->time);
    EXPECT_LT(face_difference(reference, face, demo->colour(), square), 3);
    EXPECT_LT(face_difference(reference, face, frame->image, square), 3);
  }
}

TEST(Demo, EndsAfterTenSecondsUnlessItLoops) {
  EXPECT_EQ(times_of(*open_demo({.width = 8, .height = 8})).size(), 300);

  std::atomic<bool> stop = false;
  const auto demo = open_demo({.width = 8, .height = 8, .loop = true, .stop = &stop});
  for (int i = 0; i < 301; ++i) ASSERT_TRUE(demo->read());
  stop = true;
  EXPECT_FALSE(demo->read());
}

}  // namespace
}  // namespace freckle::io
