// The tracker's parts, on made-up faces and pictures. None of these tests runs a model.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "tests/support/errors.h"
#include "tests/tracking/made_up_face.h"
#include "tracking/associator.h"
#include "tracking/frame_clock.h"
#include "tracking/tile.h"

namespace freckle {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(FrameClock, ATimeThatSaysNothingIsOneMoreFrame) {
  FrameClock clock;
  double last = clock.advance(1.7e9, true);
  const auto interval_to = [&](double time) {
    const double before = last;
    last = clock.advance(time, true);
    return last - before;
  };
  EXPECT_NEAR(interval_to(1.7e9 + 0.01), 0.01, 1e-6);
  EXPECT_NEAR(interval_to(1.7e9 + 5.01), 5, 1e-6);
  for (const double time : {1.7e9 + 5.01, 3.0, std::numeric_limits<double>::quiet_NaN(), 4.0,
                            std::numeric_limits<double>::infinity(), 5.0}) {
    EXPECT_NEAR(interval_to(time), 0.01, 1e-6) << time;
  }
}

TEST(FrameClock, RefusesMillisecondsButNotATimeLapse) {
  const auto refusal = [](double interval, bool is_smooth) {
    return error_of([&] {
      FrameClock clock;
      for (int frame = 0; frame < 20; ++frame)
        clock.advance(std::round(frame * interval), is_smooth);
    });
  };
  for (const double rate : {15.0, 24.0, 25.0, 29.97, 60.0}) {
    EXPECT_THAT(refusal(1000 / rate, true), HasSubstr("divide them by 1000")) << rate;
  }
  for (const double seconds : {2, 5, 10, 15, 20, 30, 60, 600}) {
    EXPECT_EQ(refusal(seconds, true), "nothing was thrown") << seconds;
  }
  EXPECT_EQ(refusal(40, false), "nothing was thrown");
}

// Thumbnails of different patterns are unrelated.
Thumbnail pattern(int bit) {
  Thumbnail thumbnail;
  for (int i = 0; float& value : thumbnail.values) value = (i++ >> bit & 1) != 0 ? 1 : -1;
  return thumbnail;
}

Sighting sighting_at(Point centre, float half_width = 100, double time = 0) {
  return {.time = time,
          .square = Placement::square(centre, half_width),
          .setting = {pattern(0), pattern(0)}};
}

Sighting with_doubt(Sighting sighting, float doubt) {
  sighting.first.doubt = doubt;
  return sighting;
}

TEST(Track, PredictsFromTheTimeThatHasPassed) {
  Track track(1, sighting_at({0, 0}));
  track.see(sighting_at({30, 0}, 100, kFrame));
  EXPECT_NEAR(track.predicted(2 * kFrame).centre.x, 60, 1);
  EXPECT_NEAR(track.predicted(3 * kFrame).centre.x, 90, 2) << "a dropped frame";
  EXPECT_NEAR(track.predicted(1).centre.x, 30, 1) << "a pause";
}

TEST(Track, IsNotFlungByTwoFramesStampedAlmostAlike) {
  Track track(1, sighting_at({0, 0}));
  track.see(sighting_at({10, 0}, 100, 0.001));
  EXPECT_LT(track.predicted(2 * kFrame).centre.x, 45);
}

TEST(Track, GivesACentredPoseInTheRestingHeadsOwnAxes) {
  Track track(1, sighting_at({}));
  EXPECT_NEAR(track.centred({.yaw = 10, .roll = 90, .z = 50}).roll, 0, 1e-3);
  const HeadPose pose = track.centred({.yaw = 30, .roll = 90, .x = -5, .z = 50});
  EXPECT_NEAR(pose.yaw, 20, 1e-3);
  EXPECT_NEAR(pose.pitch, 0, 1e-3);
  EXPECT_NEAR(pose.y, 5, 1e-3) << "the chin points to the image's left";
}

// Shows an associator frames in which no track follows its face.
struct Frames {
  std::vector<int> show(const std::vector<Sighting>& faces, float interval = kFrame) {
    time += interval;
    for (Track& track : associator.tracks()) track.lose();
    associator.forget_absent(time);
    for (Sighting face : faces) {
      face.time = time;
      associator.admit(face);
    }
    std::vector<int> ids;
    for (const Track& track : associator.tracks()) {
      if (track.is_seen()) ids.push_back(track.id());
    }
    return ids;
  }

  Associator associator{8};
  double time = 0;
};

TEST(Associator, GivesAFaceThatReturnsItsOwnId) {
  Frames frames;
  EXPECT_THAT(frames.show({sighting_at({0, 0}), sighting_at({220, 0})}), ElementsAre(1, 2));
  EXPECT_THAT(frames.show({sighting_at({160, 0})}, 1), ElementsAre(2));
}

TEST(Associator, GivesANewIdToAFaceThatIsElsewhereOrOfAnotherSizeOrLate) {
  Frames frames;
  frames.show({sighting_at({0, 0})});
  EXPECT_THAT(frames.show({sighting_at({500, 0})}), ElementsAre(2));
  EXPECT_THAT(frames.show({sighting_at({0, 0}, 30)}), ElementsAre(3));
  EXPECT_THAT(frames.show({sighting_at({0, 0})}, 10), ElementsAre(4));
}

TEST(Associator, GivesANewIdAfterACutAndTheOldOneAfterACutBack) {
  Frames frames;
  Sighting other = sighting_at({});
  other.setting = {pattern(1), pattern(1)};
  frames.show({sighting_at({})});
  EXPECT_THAT(frames.show({other}), ElementsAre(2));
  EXPECT_THAT(frames.show({sighting_at({})}), ElementsAre(1));
}

TEST(Associator, KeepsOnlyTheSurerOfTwoTracksOnOneHead) {
  Frames frames;
  frames.show({sighting_at({0, 0}), sighting_at({200, 0})});
  const std::span<Track> tracks = frames.associator.tracks();
  tracks[0].see(with_doubt(sighting_at({115, 0}, 70, 1), 0.08F));
  tracks[1].see(with_doubt(sighting_at({200, 0}, 100, 1), 0.04F));
  frames.associator.lose_duplicates();
  EXPECT_FALSE(tracks[0].is_seen());
  EXPECT_TRUE(tracks[1].is_seen());
}

TEST(Associator, LetsOnlyASurerPoseCorrectATrack) {
  for (const float doubt : {0.03F, 0.08F}) {
    Frames frames;
    EXPECT_THAT(frames.show({with_doubt(sighting_at({0, 30}, 50), doubt),
                             with_doubt(sighting_at({}), 0.05F)}),
                ElementsAre(1));
    EXPECT_EQ(frames.associator.tracks()[0].last().square.half_width(), doubt > 0.05 ? 100 : 50);
  }
}

TEST(Associator, LooksFurtherForAFaceThatWasMovingWhenItVanished) {
  Frames frames;
  frames.show({sighting_at({0, 0})});
  frames.show({sighting_at({40, 0})});
  EXPECT_THAT(frames.show({sighting_at({500, 0})}, 0.3F), ElementsAre(1));
}

TEST(Associator, StaysWithinItsLimitWhileStrangersPass) {
  Frames frames{Associator(1)};
  for (int id = 1; id < 10; ++id) {
    const Point place{1000.0F * id, 0};
    EXPECT_THAT(frames.show({sighting_at(place), sighting_at(place + Point{0, 900})}),
                ElementsAre(id));
    EXPECT_LE(frames.associator.tracks().size(), 2);
  }
}

TEST(Cover, TakesEveryWantedCellOnceAndLittleElse) {
  constexpr int kSide = 20;
  std::vector<char> is_wanted(std::size_t{kSide} * kSide);
  for (int i = 0; i < kSide; ++i) is_wanted[i] = is_wanted[kSide * (kSide - 1) + i / 4] = 1;
  std::vector<int> times(is_wanted.size());
  cover({is_wanted, kSide}, {0, 0, kSide, kSide}, [&](const Rectangle& part) {
    for (int y = part.top; y < part.bottom; ++y) {
      for (int x = part.left; x < part.right; ++x) ++times[y * kSide + x];
    }
  });
  EXPECT_TRUE(std::ranges::equal(times, is_wanted));
}

// A grey wall with sensor noise, on which a patch as large as a face can be brighter.
class TileOnAWall : public ::testing::Test {
 protected:
  std::optional<Search> changes(int brighter = 0) {
    for (int y = 0; y < wall.height; ++y) {
      for (int x = 0; x < wall.width; ++x) {
        const bool is_in_patch = std::max(std::abs(x - kPatch.x), std::abs(y - kPatch.y)) < 24;
        wall.pixels[y * wall.width + x] = 100 + random() % 17 + (is_in_patch ? brighter : 0);
      }
    }
    std::optional<Search> last;
    tile.search_changes(wall.view(), sampler, associator, [&](const Search& part) { last = part; });
    return last;
  }

  static constexpr Point kPatch{200, 60};
  GreyImage wall{280, 160, std::vector<std::uint8_t>(280 * 160)};
  std::mt19937 random;
  Sampler sampler;
  Associator associator{1};
  Tile tile{wall.view(), {.min_face_width = 48, .area = Box{0, 0, 280, 160}}, sampler};
};

TEST_F(TileOnAWall, IsSearchedWholeAndThenOnlyWhereItChanges) {
  EXPECT_NEAR(changes().value().area->width, wall.width, 0.01);
  for (int frame = 0; frame < 10; ++frame) EXPECT_FALSE(changes());
  const Box area = changes(40).value().area.value();
  EXPECT_NEAR(area.x + area.width / 2, kPatch.x, 15);
  EXPECT_LT(area.width, 100);
  EXPECT_TRUE(tile.has_changed(kPatch));
  EXPECT_FALSE(tile.has_changed(Point{50, 50}));
  EXPECT_FALSE(changes(40));
}

TEST_F(TileOnAWall, AddsUpAChangeThatComesSlowly) {
  changes();
  int brighter = 0;
  while (brighter < 40 && !changes(brighter)) ++brighter;
  EXPECT_LT(brighter, 25);
}

TEST_F(TileOnAWall, SkipsAFaceOnlyWhileItIsFollowed) {
  changes();
  associator.admit(sighting_at(kPatch, 50));
  EXPECT_FALSE(changes(40));
  associator.tracks()[0].lose();
  EXPECT_TRUE(changes(40));
}

TEST_F(TileOnAWall, IsSearchedAgainWhereSomethingWasMuchLikeAFace) {
  changes();
  tile.forget(kPatch);
  EXPECT_LT(changes().value().area->width, 60);
  EXPECT_FALSE(changes());
}

}  // namespace
}  // namespace freckle
