#include "tracking/smoother.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "tests/tracking/made_up_face.h"
#include "tests/tracking/steadiness.h"

namespace freckle {
namespace {

using Motion = std::function<Estimate(float time)>;

// Two seconds of it.
std::vector<Estimate> smoothed_faces(const Motion& at, float rate = 30, float strength = 1) {
  Smoother smoother;
  std::vector<Estimate> faces;
  for (int frame = 0; frame <= std::lround(2 * rate); ++frame) {
    const float time = static_cast<float>(frame) / rate;
    const Estimate face = at(time);
    faces.push_back(smoother.smooth(face, fit_square(ring(), face.keypoints), time, strength));
  }
  return faces;
}

std::vector<Shape> smoothed(const Motion& at, float rate = 30, float strength = 1) {
  const std::vector<Estimate> faces = smoothed_faces(at, rate, strength);
  std::vector<Shape> shapes(faces.size());
  std::ranges::transform(faces, shapes.begin(), &Estimate::keypoints);
  return shapes;
}

// Its second differences are about 0.3% of the outer eye distance.
std::function<Estimate(float)> trembling(float half_width,
                                         std::optional<float> expected_error = {}) {
  return [=, random = std::mt19937()](float) mutable {
    Estimate face = face_at({}, half_width);
    std::normal_distribution<float> noise(0, 0.001F * half_width);
    for (Point& point : face.keypoints) point += {noise(random), noise(random)};
    if (expected_error) face.expected_error.emplace().fill(*expected_error);
    return face;
  };
}

TEST(Smoother, StillsATremblingFace) { EXPECT_LT(jitter(smoothed(trembling(100))), 0.0004); }

TEST(Smoother, BehavesAlikeAtAnyFaceSize) {
  const float small = jitter(smoothed(trembling(20)));
  EXPECT_NEAR(jitter(smoothed(trembling(900))), small, 0.02 * small);
}

TEST(Smoother, SmoothsUncertainPointsMore) {
  EXPECT_LT(jitter(smoothed(trembling(100, 8))), 0.8 * jitter(smoothed(trembling(100, 1))));
}

TEST(Smoother, HardlyTrailsAtAnySpeedOrFrameRate) {
  for (const float speed : {1.5F, 15.F, 150.F, 1500.F}) {
    const auto moving = [&](float time) { return face_at({speed * time, 0}); };
    const auto lag_at = [&](float rate) {
      return normalised_distance(smoothed(moving, rate).back(), moving(2).keypoints);
    };
    EXPECT_LT(lag_at(30), 0.01) << speed;
    EXPECT_NEAR(lag_at(10), lag_at(240), 0.05 * lag_at(240)) << speed;
  }
}

TEST(Smoother, HasNoDeadBand) {
  const auto nudged = [](float time) { return face_at({time > 0 ? 0.05F : 0, 0}); };
  EXPECT_LT(normalised_distance(smoothed(nudged).back(), nudged(2).keypoints), 1e-5);
}

TEST(Smoother, FollowsAMouthThatOpensWithoutShakingTheEyes) {
  const auto speaking = [](float time) {
    Estimate face = face_at({});
    if (time > 0) face.keypoints[kMouthCenterBottomLip].y += 15;
    return face;
  };
  const Shape truth = speaking(1).keypoints;
  for (const Shape& shape : smoothed(speaking)) {
    EXPECT_LT(length(shape[kLeftEyeCenter] - truth[kLeftEyeCenter]), 0.7);
  }
  const Shape next = smoothed(speaking)[1];
  EXPECT_LT(length(next[kMouthCenterBottomLip] - truth[kMouthCenterBottomLip]), 3);
}

TEST(Smoother, IsSteadierTheStrongerItIsAndDoesNothingAtZero) {
  const auto jitter_at = [](float strength) {
    return jitter(smoothed(trembling(100), 30, strength));
  };
  EXPECT_GT(jitter_at(0), 0.002);
  EXPECT_LT(jitter_at(1), 0.5 * jitter_at(0.3F));
  EXPECT_LT(jitter_at(5), 0.5 * jitter_at(1));
}

TEST(Smoother, StillsEveryOutputAndLeavesUnknownOnesUnknown) {
  const Motion shaking = [sign = 1.0F](float) mutable {
    sign = -sign;
    Estimate face = face_at({});
    face.points[8] = face.points[kLeftPupil] = {0.1F * sign, 20};
    face.values[kJawOpen] = face.values[kGazeYaw] = 0.005F * sign;
    face.axes = Axes::nearest({1, 0, 0.003F * sign}, {0, 1, 0});
    return face;
  };
  const Estimate last = smoothed_faces(shaking).back();
  EXPECT_NEAR(last.points[8].x, 0, 0.01);
  EXPECT_NEAR(last.points[kLeftPupil].x, 0, 0.01);
  EXPECT_NEAR(last.values[kJawOpen], 0, 0.0005);
  EXPECT_NEAR(last.values[kGazeYaw], 0, 0.0005);
  EXPECT_NEAR(last.axes.value().right.z, 0, 0.0003);
  EXPECT_TRUE(std::isnan(last.points[9].x));
  EXPECT_TRUE(std::isnan(last.values[kTongueOut]));
}

TEST(Smoother, LetsThroughABlinkOfOneFrame) {
  constexpr int kUpperLid = 43;
  const Motion blinking = [](float time) {
    const float shut = time == 1 ? 1 : 0;
    Estimate face = face_at({});
    face.values[kEyeBlinkLeft] = 0.1F + 0.7F * shut;
    face.points[kUpperLid] = {35, -25 + 8 * shut};
    return face;
  };
  for (const float strength : {1.F, 10.F}) {
    const std::vector<Estimate> faces = smoothed_faces(blinking, 30, strength);
    EXPECT_GT(faces[30].values[kEyeBlinkLeft], 0.7) << strength;
    EXPECT_LT(faces[31].values[kEyeBlinkLeft], 0.2) << strength;
    EXPECT_GT(faces[30].points[kUpperLid].y, -20) << strength;
  }
}

}  // namespace
}  // namespace freckle
