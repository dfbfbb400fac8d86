// The tracker's parts, on made-up keypoints. None of these tests runs a model.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "tests/tracking/steadiness.h"
#include "tracking/false_alarms.h"
#include "tracking/frame_clock.h"
#include "tracking/roster.h"
#include "tracking/schedule.h"

namespace freckle {
namespace {

using ::testing::ElementsAre;

constexpr float kFrame = 1.0F / 30;

// Keypoints on a ring, with the outer eye corners a half-width apart as on a real face.
MeanShape ring() {
  MeanShape mean;
  for (int k = 0; k < kKeypointCount; ++k)
    mean[k] = 0.5F * CropPoint{std::cos(1.0F * k), std::sin(1.0F * k)};
  mean[kLeftEyeOuterCorner] = {0.5F, -0.2F};
  mean[kRightEyeOuterCorner] = {-0.5F, -0.2F};
  return mean;
}

Sighting face_at(Point centre, float half_width = 100, float score = 1) {
  Sighting sighting{.face = {.score = score}, .square = Placement::square(centre, half_width)};
  const MeanShape mean = ring();
  for (int k = 0; k < kKeypointCount; ++k) {
    sighting.face.keypoints[k] = sighting.square.to_frame(mean[k]);
  }
  return sighting;
}

TEST(FrameClock, ATimeThatSaysNothingIsOneMoreFrame) {
  FrameClock clock;
  EXPECT_FLOAT_EQ(clock.advance(1.7e9), kFrame);
  EXPECT_NEAR(clock.advance(1.7e9 + 0.01), 0.01, 1e-6);
  EXPECT_NEAR(clock.advance(1.7e9 + 5.01), 5, 1e-6);
  for (const double time : {1.7e9 + 5.01, 3.0, std::numeric_limits<double>::quiet_NaN(), 4.0,
                            std::numeric_limits<double>::infinity(), 5.0}) {
    EXPECT_NEAR(clock.advance(time), 0.01, 1e-6) << time;
  }
}

TEST(Motion, PredictsFromTheTimeThatHasPassed) {
  Motion motion(Placement::square({0, 0}, 50));
  motion.observe(Placement::square({30, 0}, 50), kFrame);
  EXPECT_NEAR(motion.predict(kFrame).centre.x, 60, 1);
  EXPECT_NEAR(motion.predict(2 * kFrame).centre.x, 90, 2) << "a dropped frame";
  EXPECT_NEAR(motion.predict(1).centre.x, 30, 1) << "a pause";
}

TEST(Motion, IsNotFlungByTwoFramesStampedAlmostAlike) {
  Motion motion(Placement::square({0, 0}, 50));
  motion.observe(Placement::square({10, 0}, 50), 0.001F);
  EXPECT_LT(motion.predict(2 * kFrame).centre.x, 45);
}

TEST(Schedule, CoversTheFrameWithinTenFramesAndChecksWithinTwentyAndRestsOnMost) {
  Schedule schedule;
  for (int start = 0; start < 20; ++start, schedule.advance()) {
    Schedule ahead = schedule;
    std::vector<int> slices;
    int checks = 0;
    int rests = 0;
    for (int frame = 0; frame < 20; ++frame, ahead.advance()) {
      const std::optional<int> slice = ahead.slice();
      if (slice && frame < 10) slices.push_back(*slice);
      checks += ahead.is_check() ? 1 : 0;
      rests += slice || ahead.is_check() ? 0 : 1;
    }
    EXPECT_THAT(slices, testing::UnorderedElementsAre(0, 1, 2, 3));
    EXPECT_EQ(checks, 1);
    EXPECT_EQ(rests, 11);
  }
}

Proposal proposal_at(float x, float score) { return {Placement::square({x, 0}, 20), score}; }

TEST(FalseAlarms, TakeTurnsBehindAnyNewProposal) {
  FalseAlarms alarms;
  std::vector<float> tried;
  for (int turn = 0; turn < 5; ++turn) {
    std::vector<Proposal> proposals = {proposal_at(100, 0.9F), proposal_at(200, 0.8F)};
    if (turn >= 3) proposals.push_back(proposal_at(300, 0.5F));
    const Proposal next = alarms.take_next(proposals);
    alarms.add(next);
    tried.push_back(next.square.centre.x);
  }
  EXPECT_THAT(tried, ElementsAre(100, 200, 100, 300, 200));
}

TEST(FalseAlarms, DoNotHoldAFailureAgainstAClearerProposalAtThatPlace) {
  FalseAlarms alarms;
  alarms.add(proposal_at(100, 0.7F));
  EXPECT_TRUE(alarms.knows(proposal_at(103, 0.75F)));
  EXPECT_FALSE(alarms.knows(proposal_at(103, 0.95F)));
  EXPECT_FALSE(alarms.knows(proposal_at(120, 0.7F)));
}

// Smooths two seconds of the faces that `at` gives for each time.
std::vector<Shape> smoothed(const std::function<Estimate(float)>& at, float rate = 30) {
  const auto square_of = [](const Estimate& face) { return fit_square(ring(), face.keypoints); };
  const Estimate first = at(0);
  Smoother smoother(first.keypoints, square_of(first));
  std::vector<Shape> shapes{first.keypoints};
  for (int frame = 1; frame <= std::lround(2 * rate); ++frame) {
    const Estimate face = at(static_cast<float>(frame) / rate);
    shapes.push_back(smoother.smooth(face, square_of(face), 1 / rate));
  }
  return shapes;
}

// Its second differences are about 0.3% of the outer eye distance.
std::function<Estimate(float)> trembling(float half_width,
                                         std::optional<float> expected_error = {}) {
  return [=, random = std::mt19937()](float) mutable {
    Estimate face = face_at({}, half_width).face;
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
    const auto moving = [&](float time) { return face_at({speed * time, 0}).face; };
    const auto lag_at = [&](float rate) {
      return normalised_distance(smoothed(moving, rate).back(), moving(2).keypoints);
    };
    EXPECT_LT(lag_at(30), 0.01) << speed;
    EXPECT_NEAR(lag_at(10), lag_at(240), 0.05 * lag_at(240)) << speed;
  }
}

TEST(Smoother, HasNoDeadBand) {
  const auto nudged = [](float time) { return face_at({time > 0 ? 0.05F : 0, 0}).face; };
  EXPECT_LT(normalised_distance(smoothed(nudged).back(), nudged(2).keypoints), 1e-5);
}

TEST(Smoother, FollowsAMouthThatOpensWithoutShakingTheEyes) {
  const auto speaking = [](float time) {
    Estimate face = face_at({}).face;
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

// The ids seen in a frame that comes `interval` after the last.
std::vector<int> show(Roster& roster, const std::vector<Sighting>& faces, float interval = kFrame) {
  roster.advance(interval);
  for (const Sighting& face : faces) roster.admit(face);
  roster.judge_trials();
  std::vector<int> ids;
  for (const Track& track : roster.tracks()) {
    if (track.seen() && track.id() != 0) ids.push_back(track.id());
  }
  return ids;
}

TEST(Roster, GivesAFaceThatReturnsItsOwnId) {
  Roster roster(8);
  EXPECT_THAT(show(roster, {face_at({0, 0}), face_at({220, 0})}), ElementsAre(1, 2));
  show(roster, {});
  EXPECT_THAT(show(roster, {face_at({160, 0})}, 1), ElementsAre(2));
}

TEST(Roster, GivesANewIdToAFaceThatIsElsewhereOrOfAnotherSizeOrLate) {
  Roster roster(8);
  show(roster, {face_at({0, 0})});
  EXPECT_THAT(show(roster, {face_at({500, 0})}), ElementsAre(2));
  EXPECT_THAT(show(roster, {face_at({0, 0}, 30)}), ElementsAre(3));
  show(roster, {});
  EXPECT_THAT(show(roster, {face_at({0, 0})}, 10), ElementsAre(4));
}

TEST(Roster, KeepsOnlyTheSurerOfTwoTracksOnOneFace) {
  Roster roster(8);
  show(roster, {face_at({0, 0}), face_at({200, 0})});
  show(roster, {face_at({0, 0}, 100, 0.6F), face_at({200, 0}, 100, 0.99F)});
  roster.advance(kFrame);
  for (Track& track : roster.tracks()) track.see(face_at({150, 0}));
  roster.lose_duplicates();
  roster.admit(face_at({160, 0}));
  EXPECT_FALSE(roster.tracks()[0].seen());
  EXPECT_TRUE(roster.tracks()[1].seen());
  EXPECT_EQ(roster.room(), 7);
}

TEST(Roster, LetsASureFaceCorrectADoubtfulTrackButNotASureOne) {
  for (const float score : {0.7F, 0.99F}) {
    Roster roster(1);
    show(roster, {face_at({0, 30}, 50)});
    EXPECT_THAT(show(roster, {face_at({0, 30}, 50, score), face_at({0, 0})}), ElementsAre(1));
    EXPECT_EQ(roster.tracks()[0].last().square.half_width(), score < 0.9 ? 100 : 50);
  }
}

TEST(Roster, ReportsAFaceThatIsLessThanCertainOnlyAfterFiveSureFramesInARow) {
  Roster roster(8);
  for (const float score : {0.99F, 0.99F, 0.99F, 0.94F, 0.99F, 0.99F, 0.99F, 0.99F}) {
    EXPECT_THAT(show(roster, {face_at({}, 100, score)}), ElementsAre());
  }
  EXPECT_THAT(show(roster, {face_at({}, 100, 0.99F)}), ElementsAre(1));
  EXPECT_THAT(show(roster, {face_at({}, 100, 0.5F)}), ElementsAre(1));
}

TEST(Roster, LooksFurtherForAFaceThatWasMovingWhenItVanished) {
  Roster roster(8);
  show(roster, {face_at({0, 0})});
  show(roster, {face_at({40, 0})});
  show(roster, {});
  EXPECT_THAT(show(roster, {face_at({500, 0})}, 0.3F), ElementsAre(1));
}

TEST(Track, CountsHowLongItHasBeenUnlikely) {
  Track track(1, face_at({}));
  for (const auto& [score, seconds] : {std::pair{0.6F, 0.25F}, {0.8F, 0.5F}, {0.95F, 0.F}}) {
    track.advance(0.25F);
    track.see(face_at({}, 100, score));
    EXPECT_EQ(track.doubted_seconds(), seconds);
  }
}

TEST(Roster, StaysWithinItsLimitWhileStrangersPass) {
  Roster roster(1);
  for (int id = 1; id < 10; ++id) {
    const Point place{1000.0F * id, 0};
    EXPECT_THAT(show(roster, {face_at(place), face_at(place + Point{0, 900})}), ElementsAre(id));
    EXPECT_LE(roster.tracks().size(), 2);
  }
}

}  // namespace
}  // namespace freckle
