#include "freckle/alignment.h"

#include <gmock/gmock.h>

#include <cmath>

#include "freckle/error.h"

namespace freckle {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::Le;

constexpr int kSide = 256;

// The keypoints of a face that `square` frames as ArcFace would.
Shape face_in(const Placement& square) {
  const auto place = [&](Point p) {
    return square.to_frame(Placement::whole(112, 112).to_crop(p));
  };
  Shape shape{};
  shape[kRightEyeCenter] = place({38.29F, 51.70F});
  shape[kLeftEyeCenter] = place({73.53F, 51.50F});
  shape[kNoseTip] = place({56.03F, 71.74F});
  shape[kMouthRightCorner] = place({41.55F, 92.37F});
  shape[kMouthLeftCorner] = place({70.73F, 92.20F});
  return shape;
}

// `paint` gives a byte from its column, row and place in the pixel.
template <class Paint>
AlignedCrop painted(PixelFormat format, Paint paint) {
  AlignedCrop image{kSide, format, {}};
  for (int i = 0; i < kSide * kSide; ++i) {
    for (int byte = 0; byte < bytes_per_pixel(format); ++byte) {
      image.pixels.push_back(paint(i % kSide, i / kSide, byte));
    }
  }
  return image;
}

TEST(Alignment, TheMatrixTurnsTheNoseAsThePosesSignsSay) {
  // The nose points along -z, so minus the third column is where it points.
  EXPECT_NEAR(-pose_matrix({.yaw = 30})[0][2], 0.5, 1e-6);     // To the image's right.
  EXPECT_NEAR(-pose_matrix({.pitch = 30})[1][2], -0.5, 1e-6);  // Up.
  EXPECT_NEAR(pose_matrix({.roll = 30})[1][0], 0.5, 1e-6);     // The left ear sinks.
  EXPECT_THAT(pose_matrix({.x = 1, .y = 2, .z = 3}),
              ElementsAre(ElementsAre(1, 0, 0, 1), ElementsAre(0, 1, 0, 2), ElementsAre(0, 0, 1, 3),
                          ElementsAre(0, 0, 0, 1)));
}

TEST(Alignment, ProjectsAPointOfTheHeadThroughAPinhole) {
  const Lens lens = Lens::of_frame(640, 480, 90);  // A focal length of 320 pixels.
  const Point nose = project({.yaw = 90, .y = 10, .z = 40}, lens, {0, 0, -5}).value_or(Point{});
  EXPECT_NEAR(nose.x, 319.5 + 320 * 5 / 40.0, 1e-3);
  EXPECT_NEAR(nose.y, 239.5 + 320 * 10 / 40.0, 1e-3);
  EXPECT_FALSE(project({.z = 4}, lens, {0, 0, -5}));
}

TEST(Alignment, ACropIsUprightAndKeepsItsColours) {
  const AlignedCrop ramps = painted(PixelFormat::kBgr, [](int x, int y, int byte) {
    return std::array{x, y, 77}.at(byte);
  });
  const Placement square = Placement::square({120, 130}, 40, 0.6F);
  const AlignedCrop crop = aligned_crop(ramps.view(), face_in(square), 32, 0.25F);
  ASSERT_EQ(crop.format, PixelFormat::kBgr);
  ASSERT_EQ(crop.pixels.size(), 32U * 32 * 3);
  for (int i = 0; i < 32 * 32; ++i) {
    const int row = i / 32;
    const Point pixel{static_cast<float>(i % 32), static_cast<float>(row)};
    const Point source = square.scaled(1.5F).to_frame(Placement::whole(32, 32).to_crop(pixel));
    ASSERT_NEAR(crop.pixels[3 * i], source.x, 0.55);  // Rounding to a byte is 0.5 of that.
    ASSERT_NEAR(crop.pixels[3 * i + 1], source.y, 0.55);
    ASSERT_EQ(crop.pixels[3 * i + 2], 77);
  }
}

TEST(Alignment, ALargeFaceDoesNotAlias) {
  const AlignedCrop stripes =
      painted(PixelFormat::kGrey, [](int x, int, int) { return x % 2 * 255; });
  const Shape face = face_in(Placement::square({128, 128}, 100));
  EXPECT_THAT(aligned_crop(stripes.view(), face, 24).pixels, Each(AllOf(Ge(112), Le(143))));
}

TEST(Alignment, YuyvGivesItsLumaAndWhatIsOutsideTheImageIsBlack) {
  const AlignedCrop image =
      painted(PixelFormat::kYuyv, [](int, int, int byte) { return byte ? 9 : 200; });
  const AlignedCrop crop =
      aligned_crop(image.view(), face_in(Placement::square({255, 255}, 20)), 8);
  EXPECT_EQ(crop.format, PixelFormat::kGrey);
  EXPECT_EQ(crop.pixels.front(), 200);
  EXPECT_EQ(crop.pixels.back(), 0);
}

TEST(Alignment, RefusesWhatFramesNoCrop) {
  const AlignedCrop image = painted(PixelFormat::kGrey, [](int, int, int) { return 0; });
  Shape face = face_in(Placement::square({128, 128}, 50));
  EXPECT_THROW(aligned_crop({}, face), Error);
  EXPECT_THROW(aligned_crop(image.view(), face, 0), Error);
  EXPECT_THROW(aligned_crop(image.view(), face, kMaxCropSide + 1), Error);
  EXPECT_THROW(aligned_crop(image.view(), face, 112, NAN), Error);
  EXPECT_THROW(aligned_crop(image.view(), Shape{}), Error);
  face[kNoseTip].x = NAN;
  EXPECT_THROW(aligned_crop(image.view(), face), Error);
}

}  // namespace
}  // namespace freckle
