// The figures that need motion known exactly.
#include "tests/tracking/figures.h"
#include "tests/tracking/studio.h"

namespace freckle {
namespace {

// The mean distance of the points from where the pan takes those of the first frame.
float drift_at(float speed) {
  constexpr Point kStart{110, 180};
  constexpr Point kDirection{0.96F, 0.28F};
  Studio studio{.width = 640, .height = 480};
  const Shape first = studio.show({Placement::square(kStart, 80)}).at(0).keypoints;
  const int frames = std::min(100, static_cast<int>(440 / speed));
  float drift = 0;
  for (int frame = 1; frame <= frames; ++frame) {
    const Point shift = speed * frame * kDirection;
    Shape expected = first;
    for (Point& point : expected) point += shift;
    const Face face = studio.show({Placement::square(kStart + shift, 80)}).at(0);
    drift += normalised_distance(face.keypoints, expected) / frames;
  }
  return drift;
}

TEST(Portrait, IsFollowedWithoutADeadBandAtAnySpeed) {
  float worst = 0;
  for (const float speed : {0.05F, 0.2F, 1.F, 5.F, 20.F}) worst = std::max(worst, drift_at(speed));
  expect_at_most("Portrait panned at 0.05 to 20 pixels a frame: drift, at the worst speed",
                 100 * worst, 1.5, "%");
}

TEST(Portrait, TurnsThroughAFullCircleChangingOnlyItsRoll) {
  Studio studio;
  const auto turned = [&](int degrees) {
    return Placement::square(Placement::whole(320, 240).centre, 50, degrees * kDegree);
  };
  const HeadPose upright = studio.show({turned(0)}).at(0).pose.value();
  int lost = 0;
  float roll_error = 0;
  float other_error = 0;
  for (int degrees = 2; degrees <= 360; degrees += 2) {
    const std::vector<Face> faces = studio.show({turned(degrees)});
    if (ids_of(faces) != std::vector{1} || !lies_on(faces[0], turned(degrees))) {
      ++lost;
      continue;
    }
    const HeadPose pose = faces[0].pose.value();
    roll_error =
        std::max(roll_error, std::abs(std::remainder(pose.roll - upright.roll - degrees, 360.F)));
    other_error = std::max(
        {other_error, std::abs(pose.yaw - upright.yaw), std::abs(pose.pitch - upright.pitch)});
  }
  expect_at_most("Portrait turned through a full circle: frames lost", lost, 0);
  expect_at_most("The same: worst error of roll", roll_error, 3, " degrees");
  expect_at_most("The same: worst change of yaw or pitch", other_error, 5, " degrees");
}

}  // namespace
}  // namespace freckle
