// The tracker with the built-in model, on portraits.
#include "freckle/tracker.h"

#include <gmock/gmock.h>

#include <functional>
#include <limits>
#include <numbers>

#include "freckle/predictor.h"
#include "tests/support/errors.h"
#include "tests/tracking/studio.h"

namespace freckle {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr float kDegree = std::numbers::pi_v<float> / 180;

Placement at(float x, float y = 120, float half_width = 40, float degrees = 0) {
  return Placement::square({x, y}, half_width, degrees * kDegree);
}

// Whether the one face is that in `square`, with this id.
::testing::AssertionResult follows(const std::vector<Face>& faces, const Placement& square,
                                   int id = 1) {
  if (faces.size() != 1) return ::testing::AssertionFailure() << faces.size() << " faces";
  if (faces[0].id != id) return ::testing::AssertionFailure() << "id " << faces[0].id;
  if (!lies_on(faces[0], square)) return ::testing::AssertionFailure() << "misplaced";
  return ::testing::AssertionSuccess();
}

// Proposes what it is told to, and notes what it is asked.
struct Script {
  std::vector<Proposal> proposals;
  std::vector<Search> searches;
};

class ScriptedFinder : public Finder {
 public:
  explicit ScriptedFinder(Script& script) : script_(script) {}
  void find(const ImageView&, const Search& search, std::vector<Proposal>& proposals) override {
    script_.searches.push_back(search);
    proposals = script_.proposals;
  }

 private:
  Script& script_;
};

Tracker scripted(Script& script, const Model& model = Model::built_in()) {
  return Tracker(model, {}, std::make_unique<ScriptedFinder>(script));
}

struct StepCounter : Profiler {
  explicit StepCounter(std::string_view step) : counted(step) {}
  void finished(std::string_view step) override { count += step == counted ? 1 : 0; }

  std::string_view counted;
  int count = 0;
};

// Runs `check` on a face that has been followed up to each kind of frame in the tracker's schedule.
void at_every_phase(const Placement& square, const std::function<void(Studio&, Face)>& check) {
  Studio studio;
  for (int frames = 1; frames <= 12; ++frames) {
    SCOPED_TRACE(frames);
    studio.tracker.reset();
    studio.shoot({square});
    for (int frame = 1; frame < frames; ++frame) studio.show(studio.frame);
    check(studio, studio.show(studio.frame).at(0));
  }
}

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

TEST(Tracker, SparesASteadyFaceTheFirstStageAndLosesNoAccuracyByIt) {
  Studio studio{Tracker(Model::built_in(), {.max_faces = 1, .smooth = false})};
  StepCounter passes("face");
  const auto swaying = [](float frame) { return at(130 + frame, 120, 50 + frame / 10, frame / 4); };
  for (int frame = 0; frame < 50; ++frame) {
    if (frame == 10) studio.tracker.set_profiler(&passes);
    const Face followed = studio.show({swaying(frame)}).at(0);
    const Face afresh = Predictor(Model::built_in()).predict(studio.frame.view(), swaying(frame));
    EXPECT_LT(normalised_distance(followed.keypoints, afresh.keypoints), 0.012) << frame;
  }
  EXPECT_EQ(passes.count, 2);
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

TEST(Tracker, FindsATiltedFace) {
  for (const float degrees : {-40.F, -25.F, 25.F, 40.F}) {
    const Placement tilted = at(160, 120, 40, degrees);
    EXPECT_TRUE(follows(Studio().show({tilted}), tilted)) << degrees;
  }
}

TEST(Tracker, FindsAsDistantAFaceAtAnyResolution) {
  for (const int height : {240, 480, 1440}) {
    const Placement distant = at(0.6F * height, 0.4F * height, 0.055F * height);
    EXPECT_TRUE(follows(Studio{.width = height * 4 / 3, .height = height}.show({distant}), distant))
        << height;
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

TEST(Tracker, NoticesACoverThatGrowsSlowlyAsSoonWheneverItStarts) {
  std::vector<int> radii;
  at_every_phase(at(160), [&](Studio& studio, const Face& bare) {
    int radius = 0;
    std::vector<Face> faces = {bare};
    while (!faces.empty() && faces[0].score > 0.9) {
      faces = studio.show(studio.cover({160, 120}, ++radius));
      ASSERT_LT(radius, 100);
    }
    radii.push_back(radius);
  });
  const auto [soonest, latest] = std::ranges::minmax(radii);
  EXPECT_LE(latest - soonest, 4) << "the score wavers for a few frames as it falls";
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

TEST(Tracker, FindsANewcomerWithinTenFramesWheneverAndWhereverItComes) {
  for (const Placement& newcomer : {at(250, 40, 15), at(250, 200, 18), at(240, 120, 50)}) {
    at_every_phase(at(70), [&](Studio& studio, const Face&) {
      studio.shoot({at(70), newcomer});
      for (int frame = 1; frame < 10; ++frame) studio.show(studio.frame);
      EXPECT_EQ(studio.show(studio.frame).size(), 2) << newcomer.half_width();
    });
  }
}

TEST(Tracker, FollowsEightFacesByDefault) {
  std::vector<Placement> crowd;
  for (const float y : {40.F, 120.F, 200.F}) {
    for (const float x : {55.F, 160.F, 265.F}) crowd.push_back(at(x, y, 24));
  }
  Studio studio;
  studio.shoot(crowd);
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_THAT(ids_of(studio.show(studio.frame)), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  }
}

TEST(Tracker, PrefersTheNearestFaceWhenItMayFollowOnlyOne) {
  Studio studio{Tracker(Model::built_in(), {.max_faces = 1})};
  EXPECT_TRUE(follows(studio.show({at(50, 60, 25), at(220), at(50, 180, 25)}), at(220)));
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

TEST(Tracker, BoundsTheWorkOfAFrameHoweverManyFalseProposalsThereAre) {
  Script script;
  for (int i = 0; i < 200; ++i)
    script.proposals.push_back({at(150 + i % 20 * 8, 20 + i, 20), 0.9F});
  Studio studio{scripted(script)};
  StepCounter counter("crop");
  studio.tracker.set_profiler(&counter);
  const auto crops_for = [&](const std::vector<Placement>& squares) {
    counter.count = 0;
    EXPECT_EQ(studio.show(squares).size(), squares.size());
    return counter.count;
  };
  // A proposal costs at most six crops, and a face at most six more.
  EXPECT_LE(crops_for({}), 9 * 6);
  script.proposals.insert(script.proposals.begin(), {at(70), 1});
  EXPECT_LE(crops_for({at(70)}), 11 * 6);
  for (int frame = 0; frame < 20; ++frame) EXPECT_LE(crops_for({at(70)}), 5 * 6);
  // By now the scene is known to be busy, and a frame tries one false proposal at most.
  script.searches.clear();
  for (int frame = 0; frame < 10; ++frame) EXPECT_LE(crops_for({at(70)}), 4 + 2);
  EXPECT_THAT(script.searches, ::testing::SizeIs(4));
  EXPECT_THAT(script.searches, ::testing::Each(::testing::Field(&Search::slices, 4)));
}

TEST(Tracker, IsNotKeptFromAFaceByFalseProposalsThatOutrankIt) {
  Script script;
  for (int i = 0; i < 12; ++i) script.proposals.push_back({at(300, 20 * i, 10), 1});
  script.proposals.push_back({at(70), 0.6F});
  Studio studio{scripted(script)};
  studio.shoot({at(70)});
  for (int frame = 0; frame < 30; ++frame) studio.show(studio.frame);
  EXPECT_TRUE(follows(studio.show(studio.frame), at(70)));
}

TEST(Tracker, FindsANewcomerWhoseProposalIsWeakAndOutranked) {
  Script script{{{at(70), 1}}};
  Studio studio{scripted(script)};
  ASSERT_EQ(studio.show({at(70)}).size(), 1);
  script.proposals = {{at(160, 20, 10), 0.3F}, {at(160, 220, 10), 0.3F}, {at(240), 0.2F}};
  studio.shoot({at(70), at(240)});
  for (int frame = 0; frame < 60; ++frame) studio.show(studio.frame);
  EXPECT_EQ(studio.show(studio.frame).size(), 2);
}

// The built-in model, with the last output of its first stage cut off.
Model without_score() {
  ModelSpec spec = Model::built_in().spec();
  spec.stages[0].layout.has_score = false;
  LayerSpec& last = spec.stages[0].network.layers.back();
  last.int8_weights.resize(--last.shape.outputs * last.shape.fan_in());
  last.scales.pop_back();
  last.biases.pop_back();
  return Model(spec);
}

TEST(Tracker, PlacesAModelWithoutAScoreByTheFinderOnEveryFrame) {
  Script script;
  Studio studio{scripted(script, without_score())};
  for (const float x : {100.F, 104.F, 108.F}) {
    script.proposals = {{at(x), 1}};
    const std::vector<Face> faces = studio.show({at(x)});
    ASSERT_TRUE(follows(faces, at(x)));
    EXPECT_FALSE(faces[0].score);
  }
  script.proposals.clear();
  EXPECT_THAT(studio.show(studio.frame), IsEmpty());
  EXPECT_THAT(script.searches, ::testing::SizeIs(4));
  EXPECT_THAT(script.searches, ::testing::Each(::testing::Field(&Search::slices, 1)));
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
  EXPECT_THAT(error_of([] { Tracker().track({}, 0); }), HasSubstr("empty"));
}

}  // namespace
}  // namespace freckle
