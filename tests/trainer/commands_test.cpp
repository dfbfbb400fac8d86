// freckle-train as its user runs it.
#include <gmock/gmock.h>

#include <cstdlib>

#include "adapters/dlib_landmarks.h"
#include "io/demo/portrait.h"
#include "io/os/atomic_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/trainer/toy_model.h"

namespace freckle::train {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Command : public testing::Test {
 protected:
  Command() {
    std::filesystem::copy_file(FRECKLE_SOURCE_DIR "/models/default.frk", folder / "default.frk");
    io::write_atomically(folder / "mean.frk", serialize_model(mean_shape_model()));
  }

  // A set with a large face, a small one, and labels for a face that is not there.
  void write_portraits() const {
    io::Portrait portrait;
    std::string labels = keypoint_header() + "file\n";
    const auto add = [&](const std::string& file, float half_width, int copies) {
      const Placement square = Placement::square({120, 100}, half_width);
      folder.write(file, pgm_of(portrait.render(240, 200, std::span(&square, copies))));
      labels += keypoint_cells(io::Portrait::keypoints(square)) + file + "\n";
    };
    add("large.pgm", 50, 1);
    add("small.pgm", 25, 1);
    add("empty/grey.pgm", 50, 0);
    folder.write("labels.csv", labels);
  }

  // What it printed, and then "FAILED" unless it succeeded.
  [[nodiscard]] std::string run(const std::string& arguments) const {
    const std::string command = fmt::format("cd '{}' && '{}' {} >log 2>&1", folder.path().string(),
                                            FRECKLE_TRAIN, arguments);
    const bool succeeded = std::system(command.c_str()) == 0;
    return folder.read("log") + (succeeded ? "" : "FAILED");
  }

  ScratchFolder folder;
};

TEST_F(Command, EvalSearchesPhotographsAndStartsFromBoxes) {
  write_portraits();
  const std::string out = run("eval default.frk --no-face empty labels.csv --worst worst.png");
  EXPECT_THAT(out, ContainsRegex("3 faces, found by a search\n +found, % +66.7"));
  EXPECT_THAT(out, HasSubstr("3 faces, from a box round the labels"));
  EXPECT_THAT(out, HasSubstr("a false face in 0 of 1 images"));
  EXPECT_THAT(folder.read("worst.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Command, EvalKeepsToTheFacesThatDlibFinds) {
  if (!FRECKLE_WITH_DLIB || !std::filesystem::exists(adapters::kDlibShapeModel)) {
    GTEST_SKIP() << "dlib or its shape predictor is missing";
  }
  write_portraits();
  const std::string command = fmt::format("eval mean.frk labels.csv --brief --dlib {} --dlib-faces",
                                          adapters::kDlibShapeModel);
  EXPECT_THAT(run(command), HasSubstr("mean.frk on labels.csv: 1 faces"));
  EXPECT_THAT(run(command + " --dlib-enlarge"),
              ContainsRegex("dlib on labels.csv: 2 faces[^\n]*\n[^\n]*\n +error, % +[0-4]\\."));
}

TEST_F(Command, OverwritesNoInput) {
  folder.write("ids.csv", "mine");
  EXPECT_THAT(run("submit mean.frk test.csv ids.csv --out ./ids.csv"),
              ContainsRegex("input.*FAILED"));
  EXPECT_EQ(folder.read("ids.csv"), "mine");
  EXPECT_THAT(run("eval mean.frk ids.csv --worst mean.frk"), ContainsRegex("end in .png.*FAILED"));
}

TEST_F(Command, EvalDrawsOverNoImageOfItsSetAndSpoilsNoOldSheet) {
  const LabelledFace face = toy_face("");
  const std::string image = pgm_of(face.image->view());
  folder.write("a.png", image);
  folder.write("in.csv", keypoint_header() + "file\n" + keypoint_cells(face.keypoints) + "a.png");
  EXPECT_THAT(run("eval mean.frk in.csv --worst ./a.png"), ContainsRegex("input.*FAILED"));
  EXPECT_THAT(run("eval mean.frk typo.csv --worst a.png"), HasSubstr("FAILED"));
  EXPECT_EQ(folder.read("a.png"), image);
}

TEST_F(Command, EvalRunsTheChecksThatAFolderHolds) {
  write_portraits();
  std::filesystem::create_directories(folder / "checks/masks");
  for (const char* file : {"large.pgm", "empty/grey.pgm"}) {
    std::filesystem::copy(folder / file, folder / "checks/masks");
  }
  EXPECT_THAT(run("eval default.frk --checks checks"), ContainsRegex("masks_found_percent +50.0"));
  EXPECT_THAT(run("eval default.frk --checks checks/masks/ --json"),
              HasSubstr(R"("checks":{"masks_found_percent":50.0})"));
  EXPECT_THAT(run("eval default.frk --checks empty"), ContainsRegex("pose, blinks.*FAILED"));
}

}  // namespace
}  // namespace freckle::train
