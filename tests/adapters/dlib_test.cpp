#include <gtest/gtest.h>

#include "adapters/dlib_finder.h"
#include "adapters/dlib_landmarks.h"
#include "freckle/error.h"
#include "io/demo/portrait.h"

namespace freckle::adapters {
namespace {

using io::Portrait;

TEST(DlibFinder, FramesTheFaceAsKaggleDoesAtAnySizeAndInAnyFormat) {
  Portrait portrait;
  const std::unique_ptr<Finder> finder = make_dlib_finder();
  std::vector<Proposal> found;
  for (const auto& [half_width, format] :
       {std::pair(26.0F, PixelFormat::kYuyv), {55, PixelFormat::kRgba}, {100, PixelFormat::kBgr}}) {
    const Placement face = Placement::square({170, 110}, half_width);
    finder->find(portrait.render(320, 240, {&face, 1}, format), {1.6F * half_width}, found);
    ASSERT_FALSE(found.empty()) << half_width;
    // The detector steps by a tenth of its box, and by a fifth in scale.
    EXPECT_LT(length(found[0].square.centre - face.centre), 0.2 * half_width);
    EXPECT_NEAR(found[0].square.half_width(), half_width, 0.2 * half_width);
  }
  finder->find(portrait.render(320, 240, {}), {}, found);
  EXPECT_TRUE(found.empty());
}

TEST(DlibLandmarks, FollowsThePortraitWhenItIsMovedAndTurned) {
  if (!std::filesystem::exists(kDlibShapeModel)) GTEST_SKIP() << "needs libdlib-data";
  Portrait portrait;
  const Placement face = Placement::square({150, 130}, 80, -0.15F);
  const ImageView image = portrait.render(320, 240, {&face, 1});
  DlibLandmarks dlib;
  const std::vector<DlibBox> boxes = dlib.detect(image);
  ASSERT_EQ(boxes.size(), 1);

  const Shape shape = dlib.predict(image, boxes[0]);
  const Shape truth = Portrait::keypoints(face);
  for (int i = 0; i < kKeypointCount; ++i) {
    EXPECT_LT(length(shape[i] - truth[i]), 0.08 * outer_eye_distance(truth)) << kKeypointNames[i];
  }
}

TEST(DlibLandmarks, RefusesAMissingModel) { EXPECT_THROW(DlibLandmarks("no.dat"), Error); }

}  // namespace
}  // namespace freckle::adapters
