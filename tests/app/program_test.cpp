// The real program, from end to end, in both builds.
#include <gmock/gmock.h>

#include "freckle/kernel_path.h"
#include "freckle/model.h"
#include "io/demo/portrait.h"
#include "io/sources/open.h"
#include "tests/app/loopback.h"
#include "tests/app/program.h"
#include "tests/support/random_model.h"

namespace freckle::app {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

// Never ends, and gives about 20 frames a second.
const std::string kEndlessY4m =
    "<(echo YUV4MPEG2 W32 H32 F20:1 Cmono; while printf 'FRAME\\n%1024s'; do sleep 0.05; done)";

class Program : public InShell {
 protected:
  void write_model(const std::string& name, const ModelSpec& spec) {
    const std::vector<std::byte> bytes = serialize_model(spec);
    folder.write(name, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
};

TEST_F(Program, TracksThePortraitThroughTheDemo) {
  ASSERT_EQ(run("freckle track --out faces.csv --out - demo --frames 60"), 0) << err();
  EXPECT_EQ(err(), "");
  const auto lines = json_lines(out());
  ASSERT_EQ(lines.size(), 60);
  for (int frame = 0; const json& line : lines) {
    EXPECT_EQ(line["frame"], frame++);
    const Shape truth = io::Portrait::keypoints(io::Portrait::demo_face(640, 480, line["time"]));
    const json& face = line["faces"].at(0);
    const json& nose = face["keypoints"]["nose_tip"];
    EXPECT_LT(length(Point{nose[0], nose[1]} - truth[kNoseTip]), 0.15 * outer_eye_distance(truth));
    EXPECT_EQ(face["id"], 1);
    EXPECT_TRUE(face.contains("score") && face.contains("expected_error") && face.contains("pose"));
  }
  EXPECT_GE(line_count("faces.csv"), 61);
}

TEST_F(Program, EveryKernelGivesTheSameLinesAndSmoothingChangesThem) {
  const auto lines_with = [&](const std::string& options) {
    EXPECT_EQ(run("freckle track demo --size 320x240 --frames 4 --no-window " + options), 0);
    return out();
  };
  const std::string usual = lines_with("");
  EXPECT_EQ(lines_with("--kernel portable"), usual);
  EXPECT_NE(lines_with("--no-smooth"), usual);
  EXPECT_NE(lines_with("--smoothing 5"), usual);
}

TEST_F(Program, RecentringMakesTheFirstPoseTheOrigin) {
  ASSERT_EQ(run("freckle track demo --size 320x240 --frames 20 --recentre --out -"), 0) << err();
  const auto lines = json_lines(out());
  for (const json& value : lines.at(0)["faces"].at(0)["pose"]) EXPECT_NEAR(value, 0, 0.01);
  EXPECT_NE(lines.back()["faces"].at(0)["pose"], lines[0]["faces"][0]["pose"]);
}

TEST_F(Program, TheLeastScoreReplacesTheModels) {
  ModelSpec spec = Model::built_in().spec();
  spec.thresholds.accept_score = std::nextafter(1.0F, 0.0F);
  spec.stages[0].network.layers.back().biases[spec.stages[0].layout.score_index()] -= 2;
  write_model("strict.frk", spec);
  const auto faces_from = [&](const std::string& command) {
    EXPECT_EQ(run("freckle " + command + " --model strict.frk --out -"), 0) << err();
    return json_lines(out()).at(0)["faces"].size();
  };
  EXPECT_EQ(faces_from("track demo --frames 1"), 0);
  EXPECT_EQ(faces_from("track demo --frames 1 --min-score 0.5"), 1);
  EXPECT_EQ(faces_from("predict '" + kPortrait + "'"), 0);
  EXPECT_EQ(faces_from("predict '" + kPortrait + "' --min-score 0.5"), 1);
}

TEST_F(Program, AFileEndsWithItsCountsAndOneWithoutFramesDestroysNothing) {
  folder.write("clip.y4m", "YUV4MPEG2 W2 H2 F1:1 Cmono\nFRAME\nabcdFRAME\nabcd");
  ASSERT_EQ(run("freckle track clip.y4m --out old.csv"), 0);
  EXPECT_EQ(err(), "freckle: 2 frames, 0 faces, 2 frames without a face\n");
  ASSERT_EQ(run("freckle track clip.y4m --out old.csv --quiet"), 0);
  EXPECT_EQ(err(), "");
  folder.write("empty.y4m", "YUV4MPEG2 W2 H2 F1:1 Cmono\n");
  EXPECT_EQ(run("freckle track empty.y4m --out old.csv"), 1);
  EXPECT_EQ(line_count("old.csv"), 3);
}

TEST_F(Program, InfoNamesWhatAFaceGetsAndTheThresholds) {
  ModelSpec spec = testing::random_cascade();
  spec.thresholds.accept_score = 0.625F;
  StageLayout layout = spec.stages[0].layout;
  layout.points = {7, 9, kLeftPupil, kRightPupil};
  layout.values = {kJawOpen};
  spec.stages[0] = testing::random_stage(layout);
  write_model("model.frk", spec);
  ASSERT_EQ(run("freckle info model.frk"), 0) << err();
  EXPECT_THAT(out(), HasSubstr("a score, 2 landmarks, 2 pupils, jawOpen\n"));
  EXPECT_THAT(out(), HasSubstr("expected_error, pupils, expression\n"));
  EXPECT_THAT(out(), HasSubstr("accept_score  0.625"));
}

TEST_F(Program, WithoutADisplayItSaysSoAndPrintsJsonLines) {
  ASSERT_EQ(run("freckle track demo --frames 2"), 0);
  EXPECT_THAT(err(), HasSubstr("so it prints JSON Lines"));
  EXPECT_EQ(json_lines(out()).size(), 2);
  EXPECT_EQ(run("ls"), 0);
  EXPECT_EQ(out(), "stderr\nstdout\n");  // Nothing is saved unasked.
}

TEST_F(Program, WithoutACameraOnlyABareCommandPlaysTheDemo) {
  if (!io::list_cameras().empty()) GTEST_SKIP() << "this machine has a camera";
  ASSERT_EQ(run("freckle track --frames 2"), 0);
  EXPECT_THAT(err(), HasSubstr("no camera was found, so this is the demo"));

  const UdpReceiver receiver;
  folder.write("old.csv", "kept");
  for (const std::string& output :
       std::vector<std::string>{"--out -", "--out old.csv", "--no-window", "--serve 0",
                                "--osc " + receiver.port(), "--opentrack " + receiver.port()}) {
    EXPECT_EQ(run("freckle track --frames 2 " + output), 1) << output;
    EXPECT_THAT(err(), HasSubstr("no camera"));
    EXPECT_EQ(out(), "");
  }
  EXPECT_EQ(folder.read("old.csv"), "kept");
  EXPECT_EQ(run("freckle cameras"), 0);
  EXPECT_THAT(err(), HasSubstr("no camera"));
}

TEST_F(Program, SendsDatagramsAndNothingToStandardOutput) {
  UdpReceiver osc;
  UdpReceiver opentrack;
  ASSERT_EQ(
      run("freckle track demo --frames 3 --osc " + osc.port() + " --opentrack " + opentrack.port()),
      0);
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_EQ(opentrack.next().size(), 48);
  }
  EXPECT_THAT(osc.next(), HasSubstr("/freckle/face/0/keypoints"));
  EXPECT_EQ(out(), "");
}

TEST_F(Program, ServesFramesAtTheAddressThatItPrints) {
  Process program = start("exec freckle track demo --size 320x240 --serve 0");
  ASSERT_TRUE(eventually([&] { return err().ends_with("/\n"); })) << err();
  EXPECT_THAT(HttpRequest(err(), "/frame").body(), HasSubstr(R"("source":)"));
  program.send(SIGTERM);
  EXPECT_EQ(program.wait(), -SIGTERM);
}

TEST_F(Program, ASignalEndsItWithWholeFilesAndThatSignalsStatus) {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::filesystem::remove(folder / "a.csv");
    Process program = start("exec freckle track - --out a.jsonl --out a.csv < " + kEndlessY4m);
    ASSERT_TRUE(eventually([&] { return line_count("a.csv") > 2; })) << err();
    program.send(signal);
    EXPECT_EQ(program.wait(), -signal);
    EXPECT_EQ(json_lines(folder.read("a.jsonl")).size() + 1, line_count("a.csv"));
  }
}

TEST_F(Program, AClosedPipeEndsItQuietly) {
  EXPECT_EQ(run("set -o pipefail; freckle track demo --out - | head -n 1"), 128 + SIGPIPE);
  EXPECT_EQ(json_lines(out()).size(), 1);
  EXPECT_EQ(err(), "");
}

TEST_F(Program, AFullDiskIsAnErrorThatLeavesWholeLines) {
  EXPECT_EQ(run("ulimit -f 8; freckle track demo --out faces.jsonl"), 1);
  EXPECT_THAT(err(), HasSubstr("cannot write faces.jsonl"));
  EXPECT_GT(json_lines(folder.read("faces.jsonl")).size(), 1);
}

TEST_F(Program, NoOutputOverwritesAnInput) {
  const std::string clip = "YUV4MPEG2 W2 H2 F1:1 Cmono\nFRAME\nabcd";
  folder.write("clip", clip);
  for (const char* command : {"track clip --out ./clip", "track - --out clip < clip",
                              "track clip --out - >> clip", "predict clip --out clip"}) {
    EXPECT_EQ(run(std::string("freckle ") + command), 2);
    EXPECT_THAT(err(), HasSubstr("would overwrite the input")) << command;
  }
  write_model("model", testing::random_cascade());
  EXPECT_EQ(run("freckle track demo --model model --out model"), 2);
  EXPECT_EQ(run("freckle info model"), 0);
  EXPECT_EQ(folder.read("clip"), clip);
}

TEST_F(Program, AModelLikeThePapersGivesKeypointsAlone) {
  ModelSpec spec = testing::random_cascade();
  spec.stages = {testing::random_stage({"face", spec.stages[0].layout.keypoints})};
  spec.finder.reset();
  write_model("plain.frk", spec);
  ASSERT_EQ(run("freckle predict --model plain.frk --whole-image '" + kPortrait + "'"), 0) << err();
  EXPECT_EQ(json_lines(out()).at(0)["faces"].at(0).size(), 3);
  ASSERT_EQ(run("freckle info plain.frk"), 0);
  EXPECT_THAT(out(), HasSubstr("Stage 'face': a 32x32 crop to 15 keypoints\n"));
  EXPECT_THAT(out(), HasSubstr("No finder"));
  ASSERT_EQ(run("freckle info plain.frk --recipe"), 0);
  EXPECT_EQ(out(), spec.recipe);
}

TEST_F(Program, BenchReportsEveryStepInBothModes) {
  ASSERT_EQ(run("freckle bench --json --frames 4 --size 320x240"), 0) << err();
  const json report = json::parse(out());
  EXPECT_EQ(report["kernel"], name_of(default_kernel_path()));
  for (const json& mode : {report, report["paced"]}) {
    for (const char* call : {"frame_us", "tracked_frame_us", "search_frame_us"}) {
      EXPECT_LE(mode.at(call).at("mean"), mode.at(call).at("max"));
      EXPECT_LE(mode.at(call).at("p50"), mode.at(call).at("p99"));
      EXPECT_LE(mode.at(call).at("p99"), mode.at(call).at("max"));
    }
  }
  for (const char* step : {"capture_wait", "decode", "crop", "face", "smoothing", "drawing"}) {
    EXPECT_TRUE(report["paced"]["steps_us"].contains(step)) << step;
  }
  const json& paced = report["paced"];
  EXPECT_EQ(paced["frame_us"]["frames"], 3);  // The first is start-up.
  EXPECT_NEAR(paced["core_share"], 30e-6 * paced["frame_us"]["mean"].get<double>(), 1e-5);
  EXPECT_EQ(paced["steps_us"]["colour"]["max"], 0);  // The demo converts nothing.
  ASSERT_EQ(run("freckle bench --frames 2 --size 320x240"), 0);
  EXPECT_THAT(out(), ::testing::MatchesRegex("Mean [^\n]*\np99 [^\n]*\nLoad .*"));
  EXPECT_THAT(out(), HasSubstr("###"));
}

TEST_F(Program, BenchWithoutAFaceMakesUpNoTrackedTime) {
  ASSERT_EQ(run("freckle bench - --json --frames 2 < " + kEndlessY4m), 0) << err();
  EXPECT_THAT(err(), HasSubstr("no face was tracked"));
  EXPECT_FALSE(json::parse(out()).contains("tracked_frame_us"));
  EXPECT_TRUE(json::parse(out()).contains("search_frame_us"));
}

}  // namespace
}  // namespace freckle::app
