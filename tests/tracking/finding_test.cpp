// How the tracker and the predictor find faces, with the built-in model, on portraits.
#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "freckle/predictor.h"
#include "tests/tracking/studio.h"

namespace freckle {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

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

TEST(Tracker, FindsANewcomerWithinTenFramesWheneverAndWhereverItComes) {
  for (const Placement& newcomer : {at(250, 40, 15), at(250, 200, 18), at(240, 120, 50)}) {
    at_every_phase(at(70), [&](Studio& studio, const Face&) {
      studio.shoot({at(70), newcomer});
      EXPECT_EQ(studio.await(2, 10).size(), 2) << newcomer.half_width();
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

// The built-in model, with the output for its score taken out.
Model without_score() {
  ModelSpec spec = Model::built_in().spec();
  const int score = spec.stages[0].layout.score_index();
  spec.stages[0].layout.has_score = false;
  LayerSpec& last = spec.stages[0].network.layers.back();
  const auto weights = last.int8_weights.begin() + score * last.shape.fan_in();
  last.int8_weights.erase(weights, weights + last.shape.fan_in());
  last.scales.erase(last.scales.begin() + score);
  last.biases.erase(last.biases.begin() + score);
  --last.shape.outputs;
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
}

TEST(Tracker, FindsAFaceThatIsLyingDownOrUpsideDownWithinASecond) {
  for (const float degrees : {-120.F, -90.F, 70.F, 90.F, 180.F}) {
    const Placement turned = at(160, 120, 40, degrees);
    Studio studio;
    studio.shoot({turned});
    EXPECT_TRUE(follows(studio.await(1, 30), turned)) << degrees;
    EXPECT_TRUE(follows(Predictor(Model::built_in()).find(studio.frame.view()), turned)) << degrees;
  }
}

TEST(Predictor, FindsALargeFaceAlikeWhateverTheLeastWidth) {
  Studio studio;
  const ImageView image = studio.shoot({at(160, 120, 60)}).view();
  const Shape usual = Predictor(Model::built_in()).find(image).at(0).keypoints;
  for (const float least : {16.F, 20.F, 30.F, 60.F}) {
    EXPECT_EQ(Predictor(Model::built_in(), {least}).find(image).at(0).keypoints, usual) << least;
  }
}

TEST(Tracker, ObeysAModelsAcceptScoreAndTheUsersLeastScore) {
  ModelSpec spec = Model::built_in().spec();
  // Every crop now scores 0.73.
  spec.thresholds.clarity_weight = 0;
  const int score = spec.stages[0].layout.score_index();
  spec.stages[0].network.layers.back().scales[score] = 1e-20F;
  spec.stages[0].network.layers.back().biases[score] = 1;
  const auto faces_with = [&](float accept_score, std::optional<float> min_score) {
    spec.thresholds.accept_score = accept_score;
    return Studio{Tracker(Model(spec), {.min_score = min_score})}.show({at(160)}).size();
  };
  EXPECT_EQ(faces_with(0.75F, {}), 0);
  EXPECT_GT(faces_with(0.7F, {}), 0);
  EXPECT_GT(faces_with(0.75F, 0.7F), 0);
}

TEST(Tracker, RefusesAFaceInWhichTheLaterStagesSeeNothing) {
  ModelSpec spec = Model::built_in().spec();
  for (auto& [layout, network, trust] : std::span(spec.stages).subspan(1)) {
    std::fill_n(&network.layers.back().biases[layout.first_error()], layout.keypoint_count(), 3);
  }
  Studio studio{Tracker(Model(spec))};
  EXPECT_TRUE(studio.show({at(160)}).empty());
  EXPECT_TRUE(Predictor(Model(spec)).find(studio.frame.view()).empty());
  spec.thresholds.clarity_weight = 0;
  EXPECT_EQ(Predictor(Model(spec)).find(studio.frame.view()).size(), 1);
}

TEST(Tracker, SearchesAnUnchangingSceneOnlyNowAndThen) {
  Script script;
  Studio studio{scripted(script)};
  studio.shoot({at(160, -60)});
  studio.await(1, 30);
  script.searches.clear();
  studio.await(1, 180);
  EXPECT_THAT(script.searches,
              ::testing::SizeIs(::testing::AllOf(::testing::Ge(1), ::testing::Le(2))));
}

TEST(Tracker, IsNotKeptFromAFaceByFalseProposalsThatOutrankIt) {
  Script script;
  for (int row = 0; row < 10; ++row) {
    for (const int x : {250, 305}) script.proposals.push_back({at(x, 10 + row * 24, 10), 1});
  }
  script.proposals.push_back({at(70), 0.6F});
  Studio studio{scripted(script)};
  studio.shoot({at(70)});
  EXPECT_TRUE(follows(studio.await(1, 10), at(70)));
}

TEST(Tracker, BoundsTheWorkOfAFrameHoweverManyFalseProposalsThereAre) {
  Script script{std::vector<Proposal>(200, {at(160), 0.9F})};
  Studio studio{scripted(script)};
  StepCounter passes("face");
  studio.tracker.set_profiler(&passes);
  EXPECT_THAT(studio.show(std::vector<Placement>()), IsEmpty());
  EXPECT_LE(passes.count, 60);
}

}  // namespace
}  // namespace freckle
