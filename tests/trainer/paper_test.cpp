#include "trainer/paper/paper.h"

#include <gmock/gmock.h>

#include <pugixml.hpp>
#include <set>

#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"
#include "tests/trainer/toy_faces.h"
#include "trainer/paper/baselines.h"
#include "trainer/paper/time_estimate.h"
#include "trainer/report/fit_report.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Cell cell_named(const std::string& name) { return pick_cells({&name, 1}).front(); }

TEST(Cells, ArePickedByColumnOrNameOnceEach) {
  const std::vector<std::string> words = {"large-dbn3-e", "small", "small-dbn1"};
  const std::vector<Cell> cells = pick_cells(words);
  ASSERT_EQ(cells.size(), 10);
  EXPECT_THAT(cells[0].hidden_units, ElementsAre(2000, 2000, 8000));
  EXPECT_EQ(cells[0].papers_rmse, 1.47267);
  EXPECT_THAT(error_of([] { cell_named("tiny"); }), HasSubstr("no cell is named \"tiny\""));
}

TEST(Cells, TheSmallDbn3IsTheShippedRecipe) {
  const Recipe shipped = read_recipe(FRECKLE_SOURCE_DIR "/models/paper-small.toml");
  const auto settings = [](const Recipe& recipe) {
    const NetRecipe& net = recipe.stages[0].net;
    std::string text = describe(net.pretrain.gaussian) + describe(net.pretrain.binary) +
                       describe(net.fine_tune) + describe(net.augment);
    for (const LayerRecipe& layer : net.layers) text += fmt::format(" {}", layer.units);
    return text;
  };
  EXPECT_EQ(settings(recipe_of(cell_named("small-dbn3"), {}, 1, 1)), settings(shipped));
}

TEST(Baselines, PatchSearchFollowsAFaceThatTheMeanShapeMisses) {
  const FaceSet training = {toy_face("", {1, 0}), toy_face("", {-1, 0})};
  const FaceSet moved = {toy_face("", {2, -2})};
  EXPECT_NEAR(accuracy_of(mean_shape_baseline(training, moved)).rmse.value, 2, 1e-4);
  EXPECT_NEAR(accuracy_of(patch_search_baseline(training, moved, 2)).rmse.value, 0, 1e-4);
  EXPECT_EQ(best_patch_reach(training, moved), 2);
}

// A folder with a training.csv like Kaggle's: 50 faces with all labels, and 10 without.
class Paper : public testing::Test {
 protected:
  Paper() {
    FaceSet faces = toy_faces(60);
    for (LabelledFace& face : std::span(faces).last(10)) face.keypoints[kNoseTip] = kUnlabelled;
    folder.write("training.csv", kaggle_csv(faces));
  }

  [[nodiscard]] std::ptrdiff_t checkkeypoint_count() const {
    return std::distance(fs::directory_iterator(options.out / "checkpoints"), {});
  }

  ScratchFolder folder;
  PaperOptions options{
      .data = folder.path(), .out = folder / "out", .shrink = 250, .progress = nullptr};
};

TEST_F(Paper, SplitsInThePapersProportionsAndKeepsCopiesOfTestFacesOutOfPretraining) {
  FaceSet faces = toy_faces(50);
  for (LabelledFace copy : toy_faces(50)) {
    copy.keypoints[kNoseTip] = kUnlabelled;
    faces.push_back(copy);
  }
  const fs::path file = folder.write("copies.csv", kaggle_csv(faces));
  const KaggleSplit split = read_kaggle_split(file, 1);
  EXPECT_EQ(split.training.size(), 36);
  EXPECT_EQ(split.validation.size(), 7);
  EXPECT_EQ(split.test.size(), 7);
  EXPECT_EQ(split.partial.size(), 36);
  EXPECT_EQ(read_kaggle_split(file, 1).fingerprint, split.fingerprint);
  EXPECT_NE(read_kaggle_split(file, 2).fingerprint, split.fingerprint);
}

TEST_F(Paper, RunsEveryCellAndTrainsSharedLayersOnce) {
  EXPECT_THAT(reproduce_paper(options), Not(HasSubstr("not run")));

  const KaggleSplit split = read_kaggle_split(options.data, 1);
  Workload estimated;
  std::set<std::vector<float>> last_hidden_layers;
  for (const Cell& cell : all_cells()) {
    estimated.merge(workload_of(recipe_of(cell, split, 1, options.shrink), split));
    const ModelSpec model = read_model(FitFiles(options.out, cell.name).float32);
    last_hidden_layers.insert(
        model.stages[0].network.layers.at(cell.hidden_units.size() - 1).weights);
  }
  EXPECT_EQ(last_hidden_layers.size(), 25);
  // Each of the 24 cells adds one RBM, and each of the 25 models a fine-tuning.
  EXPECT_EQ(checkkeypoint_count(), 24 + 25);
  EXPECT_EQ(estimated.size(), 24 + 25);
}

TEST_F(Paper, KeepsFinishedCellsAndResumesToTheSameResult) {
  options.cells = {"small-dbn2"};
  const std::string results = reproduce_paper(options);
  const FitFiles files(options.out, "small-dbn2");
  const std::string model = folder.read(files.int8);
  fs::remove(files.report);
  EXPECT_EQ(reproduce_paper(options), results);
  EXPECT_EQ(folder.read(files.int8), model);

  options.cells = {"large"};
  options.estimate_only = true;
  EXPECT_EQ(reproduce_paper(options), results);
  EXPECT_EQ(folder.read("out/results.md"), results);
  EXPECT_EQ(checkkeypoint_count(), 3);

  options.seed = 2;
  EXPECT_THAT(error_of([&] { reproduce_paper(options); }), HasSubstr("use another --out folder"));
}

TEST_F(Paper, RefusesExtendedCellsWithoutPartlyLabelledFaces) {
  options.data = folder.write("full.csv", kaggle_csv(toy_faces(20)));
  EXPECT_THAT(error_of([&] { reproduce_paper(options); }),
              HasSubstr("needs partly labelled faces"));
}

TEST_F(Paper, WritesAReportThatStandsAloneAndKeepsTextAsText) {
  const KaggleSplit split = read_kaggle_split(options.data, 1);
  Recipe recipe = recipe_of(cell_named("small-dbn2"), split, 1, options.shrink);
  recipe.name = recipe.credits = recipe.text = recipe.stages[0].layout.name = "\"><script>&";
  const Corpus corpus = corpus_of(recipe, split);
  const FitFiles files(folder.path(), "model");
  save_fitted(files, fit(recipe, corpus, {.checkpoints = folder.path(), .progress = nullptr}),
              recipe, corpus);

  pugi::xml_document page;
  ASSERT_TRUE(page.load_file(files.report.c_str()));
  const auto count = [&](const char* query) { return page.select_nodes(query).size(); };
  EXPECT_EQ(page.select_node("//h1").node().child_value(), recipe.name);
  EXPECT_EQ(count("//script"), 0);
  EXPECT_EQ(count("//svg"), 3);
  EXPECT_EQ(count("//img[starts-with(@src, 'data:')]"), count("//figure") + 1);
  EXPECT_GT(count("//figcaption[starts-with(., 'line ')]"), 0);
  EXPECT_EQ(count("//td[. = 'nose tip']"), 1);
  EXPECT_THAT(page.select_node("//p").node().child_value(), HasSubstr("% for the mean shape"));
}

}  // namespace
}  // namespace freckle::train
