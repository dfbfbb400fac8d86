// How the tracker follows a face, with the built-in model, on portraits.
#include "freckle/tracker.h"

#include <gmock/gmock.h>

#include <limits>

#include "freckle/predictor.h"
#include "tests/support/errors.h"
#include "tests/tracking/studio.h"

namespace freckle {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Tracker, FindsAFaceInTheFirstFrameAndSaysHowSureItIs) {
  const std::vector<Face> faces = Studio().show({at(160)});
  ASSERT_TRUE(follows(faces, at(160)));
  EXPECT_GT(faces[0].score.value(), 0.9);
  EXPECT_TRUE(faces[0].expected_error);
  EXPECT_TRUE(faces[0].pose);
}

TEST(Tracker, CallsTheSubjectsLeftEyeLeft) {
  const Shape keypoints = Studio().show({at(160)}).at(0).keypoints;
  EXPECT_GT(keypoints[kLeftEyeCenter].x, keypoints[kRightEyeCenter].x + 20);
}

TEST(Tracker, IsLessSureOfCoveredPoints) {
  at_every_phase(at(160, 120, 60), [](Studio& studio, const Face& bare) {
    const Face covered = studio.show(studio.cover(bare.keypoints[kLeftEyeCenter], 20)).at(0);
    const auto growth = [&](int k) {
      return (*covered.expected_error)[k] / (*bare.expected_error)[k];
    };
    EXPECT_GT(growth(kLeftEyeCenter), 1.5);
    EXPECT_GT(growth(kLeftEyeCenter), 1.3 * growth(kMouthRightCorner));
  });
}

TEST(Tracker, FollowsAsAccuratelyAsThePredictorWorksAfresh) {
  Studio studio{Tracker(Model::built_in(), {.max_faces = 1, .smooth = false})};
  Predictor predictor(Model::built_in());
  const auto swaying = [](float frame) { return at(130 + frame, 120, 50 + frame / 10, frame / 4); };
  for (int frame = 0; frame < 50; ++frame) {
    const Face followed = studio.show({swaying(frame)}).at(0);
    const Face afresh = predictor.predict(studio.frame.view(), swaying(frame));
    EXPECT_LT(normalised_distance(followed.keypoints, afresh.keypoints), 0.012) << frame;
  }
}

TEST(Tracker, RunsTheFirstStageWheneverTheFaceLooksDifferent) {
  at_every_phase(at(160), [](Studio& studio, const Face& bare) {
    const Face covered = studio.show(studio.cover(bare.keypoints[kNoseTip], 12)).at(0);
    EXPECT_NE(covered.score, bare.score);
  });
}

TEST(Tracker, SparesAnUnchangedFaceTheFirstStageButNotForLong) {
  Studio studio{Tracker(Model::built_in(), {.max_faces = 1})};
  studio.show({at(160)});
  StepCounter passes("face");
  studio.tracker.set_profiler(&passes);
  for (int frame = 0; frame < 32; ++frame) studio.show(studio.frame);
  EXPECT_GE(passes.count, 5);  // A fifth of a second apart at most.
  EXPECT_LE(passes.count, 12);
}

TEST(Tracker, FollowsASteadyFaceThatJumpsInThatVeryFrame) {
  for (const float jump : {3.F, 6.F, 12.F, 20.F}) {
    at_every_phase(at(160), [=](Studio& studio, const Face& before) {
      Shape moved = before.keypoints;
      for (Point& point : moved) point.x += jump;
      studio.tracker.set_smoothing(false);
      EXPECT_LT(normalised_distance(studio.show({at(160 + jump)}).at(0).keypoints, moved), 0.02)
          << jump;
    });
  }
}

TEST(Tracker, DropsAFaceInTheFrameInWhichItGoes) {
  at_every_phase(at(160), [](Studio& studio, const Face&) {
    // The portrait's suit and helmet slide under the old crop.
    EXPECT_THAT(studio.show({at(160, -60)}), IsEmpty());
  });
}

TEST(Tracker, DropsAFaceWhenTheLensIsCovered) {
  at_every_phase(at(160), [](Studio& studio, const Face&) {
    EXPECT_THAT(studio.show(studio.cover({160, 120}, 400)), IsEmpty());
  });
}

TEST(Tracker, DropsAFaceByTheTimeAGrowingCoverHidesIt) {
  at_every_phase(at(160), [](Studio& studio, const Face&) {
    const Point nose{160, 126};
    for (int radius = 1; radius < 44; ++radius) studio.show(studio.cover(nose, radius));
    for (int frame = 0; frame < 10; ++frame) EXPECT_THAT(studio.show(studio.frame), IsEmpty());
  });
}

TEST(Tracker, DoesNotStickToAFalsePoseAfterACut) {
  Studio studio;
  for (const float half_width : {18.F, 30.F, 55.F, 85.F}) {
    for (const float degrees : {-40.F, 0.F, 40.F}) {
      for (const float y : {85.F, 120.F, 150.F}) {
        studio.tracker.reset();
        studio.show({at(150, 120, 40, -degrees)});
        const Placement after = at(170, y, half_width, degrees);
        studio.shoot({after});
        for (int frame = 1; frame < 10; ++frame) studio.show(studio.frame);
        const std::vector<Face> faces = studio.show(studio.frame);
        EXPECT_TRUE(faces.size() == 1 && lies_on(faces[0], after))
            << half_width << " wide, " << degrees << " degrees, at " << y;
      }
    }
  }
}

TEST(Tracker, KeepsTheIdThroughABriefOcclusion) {
  Studio studio;
  ASSERT_TRUE(follows(studio.show({at(160)}), at(160)));
  studio.cover({160, 120}, 60);
  for (int frame = 0; frame < 20; ++frame) ASSERT_THAT(studio.show(studio.frame), IsEmpty());
  EXPECT_TRUE(follows(studio.show({at(200)}), at(200)));
}

TEST(Tracker, NeverPutsTwoTracksOnOneFace) {
  Studio studio;
  ASSERT_THAT(ids_of(studio.show({at(60), at(260)})), ElementsAre(1, 2));
  for (int x = 260; x > 60; x -= 10) studio.show({at(60), at(x)});
  for (int frame = 0; frame < 10; ++frame) EXPECT_EQ(studio.show({at(60)}).size(), 1);
}

TEST(Tracker, KeepsUpWithAFaceThatMovesFurtherThanItsCropCanSee) {
  Script script{{{at(40, 120, 25), 1}}};
  Studio studio{scripted(script), 640};
  ASSERT_EQ(studio.show({at(40, 120, 25)}).size(), 1);
  script.proposals.clear();
  float x = 40;
  for (int speed = 4; speed <= 48; speed += 4) {
    if (speed == 40) {  // The camera drops a frame.
      studio.time += 1.0 / 30;
      x += speed;
    }
    x += speed;
    ASSERT_TRUE(follows(studio.show({at(x, 120, 25)}), at(x, 120, 25))) << speed;
  }
}

TEST(Tracker, KeepsFollowingWhateverTheTimestampsSay) {
  Studio studio;
  float x = 100;
  for (const double time : {5.0, 5.0, 5.0, 2.0, 2.00001, 2.1, 1e4, -1e300, 1e300,
                            std::numeric_limits<double>::quiet_NaN(), 0.0, 33.0, 66.0}) {
    studio.time = time - 1.0 / 30;
    x += 5;
    EXPECT_TRUE(follows(studio.show({at(x)}), at(x))) << time;
  }
}

TEST(Tracker, KeepsTheIdWhenTheStreamChangesSize) {
  Studio studio;
  for (const float zoom : {1.F, 3.F, 0.5F}) {
    studio.width = static_cast<int>(320 * zoom);
    studio.height = static_cast<int>(240 * zoom);
    const Placement square = at(230 * zoom, 150 * zoom, 40 * zoom);
    EXPECT_TRUE(follows(studio.show({square}), square)) << zoom;
  }
  studio.width = studio.height = 1;
  EXPECT_THAT(studio.show(std::vector<Placement>()), IsEmpty());
}

TEST(Tracker, KeepsTheIdWhenTheStreamChangesShape) {
  Studio studio;
  for (const auto& [width, x] : {std::pair{320, 270.F}, {640, 430.F}, {160, 110.F}}) {
    studio.width = width;
    EXPECT_TRUE(follows(studio.show({at(x, 120, 25)}), at(x, 120, 25))) << width;
  }
}

TEST(Tracker, RefusesTimesInMillisecondsButNotALongGap) {
  Studio studio;
  studio.show({at(160)});
  studio.time += 33;
  for (int frame = 0; frame < 15; ++frame) EXPECT_TRUE(follows(studio.show(studio.frame), at(160)));
  const auto in_milliseconds = [&] {
    for (int frame = 0; frame < 15; ++frame)
      studio.tracker.track(studio.frame.view(), 1000 + 33 * frame);
  };
  EXPECT_THAT(error_of(in_milliseconds), HasSubstr("must be seconds"));
}

TEST(Tracker, GivesPosesRelativeToTheOneAfterRecentring) {
  Studio studio{Tracker(Model::built_in(), {.smooth = false})};
  const auto pose_at = [&](float degrees) {
    return studio.show({at(160, 120, 50, degrees)}).at(0).pose.value();
  };
  studio.tracker.recentre();  // Before there is a face.
  EXPECT_NEAR(pose_at(10).roll, 0, 0.01);
  EXPECT_NEAR(pose_at(20).roll, 10, 2);
  studio.tracker.recentre();
  EXPECT_NEAR(pose_at(20).z, 0, 0.01);
  EXPECT_NEAR(pose_at(10).roll, -10, 2);
}

TEST(Tracker, GivesTheSameOutputForTheSameInputOnEveryKernelPath) {
  const auto run = [](KernelPath path) {
    Studio studio{Tracker(Model::built_in(path))};
    std::vector<Shape> shapes;
    for (int frame = 0; frame < 10; ++frame) {
      for (const Face& face : studio.show({at(70 + frame), at(240, 120, 30, 2 * frame)})) {
        shapes.push_back(face.keypoints);
      }
    }
    return shapes;
  };
  const std::vector<Shape> first = run(default_kernel_path());
  ASSERT_EQ(first.size(), 20);
  for (const KernelPath path : supported_kernel_paths()) EXPECT_EQ(run(path), first);
}

TEST(Tracker, SmoothsUnlessToldNotTo) {
  Studio smooth;
  Studio raw{Tracker(Model::built_in(), {.smooth = false})};
  for (const float x : {160.F, 160.3F}) raw.show({at(x)}), smooth.show({at(x)});
  EXPECT_NE(smooth.show({at(160)}).at(0).keypoints, raw.show({at(160)}).at(0).keypoints);
  smooth.tracker.set_smoothing(false);
  EXPECT_EQ(smooth.show({at(161)}).at(0).keypoints, raw.show({at(161)}).at(0).keypoints);
}

TEST(Tracker, GivesNewIdsAfterAReset) {
  Studio studio;
  studio.show({at(160)});
  studio.tracker.reset();
  EXPECT_TRUE(follows(studio.show({at(160)}), at(160), 2));
}

TEST(Tracker, RefusesBadOptionsAndFrames) {
  const auto refusal = [](TrackerOptions options) {
    return error_of([&] { const Tracker tracker(Model::built_in(), options); });
  };
  EXPECT_THAT(refusal({.max_faces = 0}), HasSubstr("number of faces"));
  EXPECT_THAT(refusal({.min_face_size = 48}), HasSubstr("share of the frame"));
  EXPECT_THAT(refusal({.field_of_view = 180}), HasSubstr("field of view"));
  EXPECT_THAT(refusal({.smoothing_strength = -1}), HasSubstr("smoothing strength"));
  EXPECT_THAT(refusal({.min_score = 1}), HasSubstr("least score"));
  EXPECT_THAT(error_of([] { Tracker().track({}, 0); }), HasSubstr("empty"));
}

}  // namespace
}  // namespace freckle
