#include "trainer/fit.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cascade.h"
#include "freckle/predictor.h"
#include "io/os/atomic_file.h"
#include "tests/support/errors.h"
#include "tests/support/random_model.h"
#include "tests/support/scratch_folder.h"
#include "tests/trainer/toy_faces.h"
#include "trainer/learning/relabel.h"
#include "trainer/learning/task.h"

namespace freckle::train {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view kData = "[[data]]\npath = 'faces.csv'\n";

constexpr std::string_view kToyDbn = R"(
[[stage]]
layers = [{ units = 24 }, { units = 24 }]
[pretrain]
gaussian = { epochs = 3 }
binary = { epochs = 3 }
[fine_tune]
epochs = 6
batch = 16
)";

constexpr std::string_view kToyCascade = R"(
[[data]]
path = "scenes"
role = "non-faces"
[[stage]]
score = true
errors = true
side = 24
layers = [{ units = 8, kernel = 4, stride = 2 }, { units = 16, kernel = 3, stride = 2 }, { units = 32 }]
[[stage]]
name = "eye"
keypoints = ["left_eye_center", "left_eye_inner_corner", "left_eye_outer_corner"]
mirror_twin = true
errors = true
side = 12
width = 0.4
layers = [{ units = 8, kernel = 4, stride = 2 }, { units = 16 }]
[finder]
face_width = 16
layers = [{ units = 8, kernel = 4, stride = 2 }, { units = 16, kernel = 3, stride = 2 }, { units = 16, kernel = 3 }]
augment = { shift = 0.3, scale = 0.25 }
fine_tune = { non_faces = 0.5 }
[augment]
shift = 0.2
scale = 0.2
[pretrain]
gaussian = { epochs = 1, method = "adamw" }
[fine_tune]
epochs = 5
epoch_size = 1200
batch = 24
method = "adamw"
rate = 0.01
loss = "distance"
keep_input = 1
keep_hidden = 1
)";

Recipe recipe_of(std::string_view tables, std::string_view top = "") {
  return parse_recipe(std::string(top) + std::string(kData) + std::string(tables), "toy.toml");
}

Corpus toy_corpus(const Recipe& recipe) {
  Corpus corpus = {{recipe.data.front(), toy_faces(48), toy_faces(16, 2)}};
  if (recipe.data.size() > 1) {
    const auto noise = std::make_shared<GreyImage>(testing::random_image(200, 200));
    corpus.push_back({recipe.data.back(), {{"noise", "noise", noise}}});
  }
  return corpus;
}

Fitted fit_in(const ScratchFolder& folder, const Recipe& recipe, const Corpus& corpus,
              std::function<void(const Curve&)> on_epoch = {}) {
  return fit(recipe, corpus, {folder.path(), 0, nullptr, std::move(on_epoch)});
}

float mean_distance(const Shape& a, const Shape& b) {
  float sum = 0;
  for (int k = 0; k < kKeypointCount; ++k) sum += length(a[k] - b[k]);
  return sum / kKeypointCount;
}

Face predict(const ModelSpec& model, const LabelledFace& face) {
  return Predictor(Model(model)).predict(face.image->view(), Placement::whole(96, 96));
}

std::string recipe_error(std::string_view tables) {
  return error_of([&] { recipe_of(tables); });
}

TEST(Recipe, SuggestsTheKeyThatWasMeant) {
  EXPECT_EQ(recipe_error("[[stage]]\n[fine_tune]\nepohcs = 3"),
            "toy.toml:5: 'epohcs' is not a key here; did you mean 'epochs'?");
  EXPECT_THAT(recipe_error("[[stage]]\nkeypoints = ['nose_top']"), HasSubstr("mean 'nose_tip'"));
}

TEST(Recipe, NamesTheLineOfABadValue) {
  EXPECT_THAT(recipe_error("[[stage]]\nside = 1.5"),
              HasSubstr("toy.toml:4: 'side' must be a whole"));
  EXPECT_THAT(recipe_error("[augment]\nblur = nan"), HasSubstr("toy.toml:4: 'blur' must be"));
  EXPECT_THAT(recipe_error("[[stage]]\nside = = 3"), HasSubstr("toy.toml:4: "));
}

TEST(Recipe, RefusesWhatCouldNotBeTrainedOrRun) {
  EXPECT_THAT(recipe_error("[[stage]]\nscore = true\nlayers = [{ units = 4 }]"),
              HasSubstr("non-faces"));
  EXPECT_THAT(recipe_error("[[stage]]\nlayers = [{ units = 4, kernel = 2, stride = 3 }]"),
              HasSubstr("does not fit"));
  EXPECT_THAT(recipe_error("[[stage]]\nlayers = [{ units = 9000, kernel = 3 }]"),
              HasSubstr("limit"));
}

TEST(Recipe, TakesANetsFormFromOnePlaceOnly) {
  EXPECT_THAT(recipe_error("[[stage]]"), HasSubstr("'layers' is missing"));
  const auto tuning_error = [](std::string_view top, std::string_view tables) {
    return error_of([&] { recipe_of(tables, "start_from = 'a.frk'\n" + std::string(top)); });
  };
  EXPECT_THAT(tuning_error("", "[[stage]]"), HasSubstr("'framing' is needed"));
  EXPECT_THAT(tuning_error("framing = 'labels'\n", "[[stage]]\nside = 48"),
              HasSubstr("'side' comes from"));
  EXPECT_THAT(tuning_error("framing = 'labels'\n", "[[stage]]\n[[stage]]"),
              HasSubstr("two stages"));
}

TEST(Recipe, LetsANetOverrideTheDefaults) {
  const Recipe recipe = recipe_of(kToyCascade);
  EXPECT_EQ(recipe.stages[1].net.augment.shift, 0.2F);
  EXPECT_EQ(recipe.finder->net.augment.shift, 0.3F);
  EXPECT_EQ(recipe.finder->net.fine_tune.schedule.batch, 24);
}

TEST(Recipe, OfEveryShippedModelIsTheOneInsideIt) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(FRECKLE_SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".frk") continue;
    const ModelSpec model = read_model(entry.path());
    EXPECT_EQ(model.recipe, read_recipe(entry.path().parent_path() / (model.name + ".toml")).text);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Augmentation, MovesTheKeypointsWithThePixels) {
  const Corpus corpus = toy_corpus(recipe_of(kToyDbn));
  const Subjects subjects = subjects_of(corpus, Framing::kLabels,
                                        {.mean_shape = mean_shape_of(corpus, Framing::kLabels)});
  constexpr int kSide = 96;
  const auto task = make_stage_task({"mouth", {10, 11, 12}, kSide, 0.9F}, false, {});
  BatchMaker maker(*task,
                   {.rotation = 30, .shift = 0.1F, .stretch = 0.2F, .warp = 0.2F, .mirror = 0.5F},
                   subjects);
  const Batch batch = batches_of(maker, subjects.train, 1, 48, Random(1)).front();
  for (Eigen::Index i = 0; i < batch.inputs.rows(); ++i) {
    const auto pixel = [&](int at) {
      return static_cast<int>((batch.targets(i, at) + 1) * kSide / 2);
    };
    for (int point = 0; point < 3; ++point) {
      EXPECT_GT(batch.inputs(i, pixel(2 * point + 1) * kSide + pixel(2 * point)),
                0.7F * batch.inputs.row(i).maxCoeff());
    }
    EXPECT_GT(pixel(2), pixel(4)) << "the subject's left stays on the right, mirrored or not";
  }
}

TEST(Fit, ResumesFromAnyEpochToTheSameModel) {
  for (const Recipe& recipe : {recipe_of(kToyDbn), recipe_of(kToyCascade, "batch_norm = true\n")}) {
    Recipe brief = recipe;
    for (StageRecipe& stage : brief.stages) stage.net.fine_tune.schedule.epoch_size /= 6;
    if (brief.finder) brief.finder->net.fine_tune.schedule.epoch_size /= 6;
    const Corpus corpus = toy_corpus(brief);
    const ModelSpec unbroken = fit_in(ScratchFolder(), brief, corpus).model;

    const ScratchFolder folder;
    int epochs = 0;
    int stops = 0;
    const auto stop_now_and_then = [&](const Curve& /*curve*/) {
      if (++epochs % 4 == 0) throw Error("stopped");
    };
    while (error_of([&] { fit_in(folder, brief, corpus, stop_now_and_then); }) == "stopped")
      ++stops;
    EXPECT_GE(stops, 3);
    EXPECT_TRUE(serialize_model(fit_in(folder, brief, corpus).model) == serialize_model(unbroken));
  }
}

TEST(Fit, TrainsAgainOnlyWhatAChangeAffects) {
  const ScratchFolder folder;
  Recipe recipe = recipe_of(kToyDbn);
  Corpus corpus = toy_corpus(recipe);
  const auto epochs_run = [&] {
    int epochs = 0;
    fit_in(folder, recipe, corpus, [&](const Curve& /*curve*/) { ++epochs; });
    return epochs;
  };
  EXPECT_EQ(epochs_run(), 12);
  EXPECT_EQ(epochs_run(), 0);
  recipe.stages[0].net.fine_tune.keep_hidden = 0.7F;
  EXPECT_EQ(epochs_run(), 6);
  corpus[0].train[5].keypoints[kNoseTip].x += 1;
  EXPECT_EQ(epochs_run(), 12);
}

TEST(Fit, StopsWhenItDivergesAndKeepsItsBest) {
  const ScratchFolder folder;
  Recipe recipe = recipe_of(kToyDbn);
  recipe.stages[0].net.fine_tune.schedule.rate = 50;
  const Corpus corpus = toy_corpus(recipe);
  EXPECT_THAT(error_of([&] { fit_in(folder, recipe, corpus); }),
              AllOf(HasSubstr("fine-tuning diverged"), HasSubstr(folder.path().string())));
  const Fitted kept = fit_in(folder, recipe, corpus);
  EXPECT_TRUE(kept.curves.back().diverged);
  EXPECT_LT(mean_distance(predict(kept.model, toy_face("new")).keypoints, kToyShape), 1);
}

TEST(Fit, NamesADamagedCheckpoint) {
  const ScratchFolder folder;
  const Recipe recipe = recipe_of(kToyDbn);
  fit_in(folder, recipe, toy_corpus(recipe));
  const auto file = std::filesystem::directory_iterator(folder.path())->path();
  std::filesystem::resize_file(file, 300);
  EXPECT_THAT(error_of([&] { fit_in(folder, recipe, toy_corpus(recipe)); }),
              HasSubstr(file.string()));
}

TEST(Fit, TrainsACascadeThatFindsAFaceInInt8AndCanBeTaughtAndTuned) {
  const ScratchFolder folder;
  const Recipe recipe =
      recipe_of(kToyCascade, "framing = 'labels'\nactivation = 'rectified'\nbatch_norm = true\n");
  const Corpus corpus = toy_corpus(recipe);
  const ModelSpec model = fit_in(folder, recipe, corpus).model;
  const ModelSpec int8 = quantize(model, recipe, corpus);
  const LabelledFace face = toy_face("new", {3, -3});
  const std::vector<Face> found = Predictor(Model(int8), {80}).find(face.image->view());
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(mean_distance(found[0].keypoints, face.keypoints), 1.5);
  EXPECT_LT(mean_distance(predict(int8, face).keypoints, predict(model, face).keypoints), 0.2);

  FaceSet weak = {face, toy_face("wrong")};
  weak[0].keypoints[kNoseTip] = kUnlabelled;
  for (Point& point : weak[1].keypoints) point.y -= 30;
  relabel(weak, Model(int8), 1);
  ASSERT_EQ(weak.size(), 1);
  EXPECT_LT(length(weak[0].keypoints[kNoseTip] - face.keypoints[kNoseTip]), 2);

  // A user's faces, whose nose is labelled lower, and nothing else.
  io::write_atomically(folder / "start.frk", serialize_model(model));
  Recipe tuning = recipe;
  tuning.start_from = folder / "start.frk";
  tuning.finder.reset();
  tuning.data.pop_back();
  Corpus own = toy_corpus(tuning);
  for (FaceSet* faces : {&own[0].train, &own[0].validation}) {
    for (LabelledFace& one : *faces) one.keypoints[kNoseTip].y += 4;
  }
  const ModelSpec tuned = fit_in(folder, tuning, own).model;
  EXPECT_NEAR(predict(tuned, face).keypoints[kNoseTip].y, face.keypoints[kNoseTip].y + 4, 1.5);
  const auto score_of = [&](const ModelSpec& spec) {
    return *Cascade(Model(spec)).locate(face.image->view(), Placement::square({9, 9}, 30)).score;
  };
  EXPECT_EQ(score_of(tuned), score_of(model));
  EXPECT_EQ(Predictor(Model(quantize(tuned, tuning, own)), {80}).find(face.image->view()).size(),
            1);
}

TEST(Fit, LearnsASecondSetsOffsetInsteadOfItsHabit) {
  Recipe recipe = recipe_of(kToyDbn);
  recipe.stages[0].net.fine_tune.schedule = {.epochs = 40, .batch = 16, .rate = 0.01F};
  recipe.stages[0].net.fine_tune.keep_hidden = 1;
  Corpus corpus = toy_corpus(recipe);
  corpus.push_back({{}, toy_faces(48, 3)});
  for (LabelledFace& face : corpus[1].train) face.keypoints[kNoseTip].y += 8;
  const Shape shape =
      predict(fit_in(ScratchFolder(), recipe, corpus).model, toy_face("new")).keypoints;
  EXPECT_NEAR(shape[kNoseTip].y - shape[kMouthCenterTopLip].y,
              kToyShape[kNoseTip].y - kToyShape[kMouthCenterTopLip].y, 1.5);
}

}  // namespace
}  // namespace freckle::train
