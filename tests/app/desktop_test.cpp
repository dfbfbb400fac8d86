// What only the full build has: annotated video and pictures, and the window.
#include "app/desktop/desktop.h"

#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include "app/desktop/paint.h"
#include "tests/app/dots.h"
#include "tests/app/made_up.h"
#include "tests/app/program.h"

namespace freckle::app {
namespace {

using ::testing::HasSubstr;

int frames_in(const std::filesystem::path& video) {
  cv::VideoCapture reader(video, cv::CAP_FFMPEG);
  int count = 0;
  while (reader.grab()) ++count;
  return count;
}

TEST(Paint, MirrorsThePictureWithItsOverlay) {
  const std::vector faces = {full_face()};
  cv::Mat canvas;
  paint_frame(result_with(faces), false, canvas);
  EXPECT_GT(green_right_of_red(canvas), 30);
  paint_frame(result_with(faces), true, canvas);
  EXPECT_LT(green_right_of_red(canvas), -30);
}

TEST(Paint, CopesWithFacesPartlyOrFarOutsideTheFrame) {
  const std::vector faces = {full_face(1, {0, 230}), full_face(2, {1e9, -1e9})};
  cv::Mat canvas;
  paint_frame(result_with(faces), false, canvas);
  const Point eye = faces[0].keypoints[kLeftEyeCenter];
  EXPECT_GT(canvas.at<cv::Vec3b>(cvRound(eye.y), cvRound(eye.x))[1], 200);
}

TEST(Video, KeepsEveryFrameWhenTheSizeChanges) {
  const ScratchFolder folder;
  const auto video = open_video(folder / "a 100%: é.mp4", {});
  Result result = result_with({});
  video->write(result);
  result.colour = [image = result.colour()] {
    return ImageView{image.data, 101, 75, image.stride, image.format};
  };
  video->write(result);
  video->finish();
  EXPECT_EQ(frames_in(folder / "a 100%: é.mp4"), 2);
}

using Desktop = InShell;

TEST_F(Desktop, WritesAnnotatedVideoAndPictures) {
  ASSERT_EQ(run("freckle track demo --frames 5 --out a.mp4 --out a.avi --out last.png"), 0)
      << err();
  EXPECT_EQ(frames_in(folder / "a.mp4"), 5);
  EXPECT_EQ(frames_in(folder / "a.avi"), 5);
  EXPECT_GT(green_right_of_red(cv::imread(folder / "last.png")), 20);
  ASSERT_EQ(run("freckle predict '" + kPortrait + "' -o b.png"), 0);
  EXPECT_GT(green_right_of_red(cv::imread(folder / "b.png")), 10);
}

TEST_F(Desktop, AFolderGetsAPictureOfEachImageAndNoneReplacesAnImage) {
  std::filesystem::create_directories(folder / "in/a");
  cv::imwrite(folder / "in/a/1.png", cv::imread(kPortrait));
  ASSERT_EQ(run("cp -r in/a in/b; cp '" + kPortrait +
                "' in/b/1.jfif; freckle predict in/a in/b/* --out drawn/"),
            0)
      << err();
  for (const char* name : {"a/1.png", "b/1.png"}) {
    EXPECT_GT(green_right_of_red(cv::imread(folder / "drawn" / name)), 10) << name;
  }
  EXPECT_EQ(cv::imread(folder / "drawn/b/1.jfif.jpg").size(), cv::imread(kPortrait).size());
  const std::string image = folder.read("in/a/1.png");
  EXPECT_EQ(run("freckle predict in --out in"), 2);
  EXPECT_THAT(err(), HasSubstr("would overwrite the input"));
  EXPECT_TRUE(folder.read("in/a/1.png") == image);
}

TEST_F(Desktop, CtrlCLeavesAVideoThatPlays) {
  Process program = start("exec freckle track demo --serve 0 --out a.mp4 --out a.jsonl");
  ASSERT_TRUE(eventually([&] { return line_count("a.jsonl") > 3; })) << err();
  program.send(SIGINT);
  EXPECT_EQ(program.wait(), -SIGINT);
  EXPECT_EQ(frames_in(folder / "a.mp4"), line_count("a.jsonl"));
}

TEST_F(Desktop, AVideoThatCannotBeSavedIsAnErrorAndLeavesTheOldOne) {
  folder.write("a.avi", "old");
  EXPECT_EQ(run("ulimit -f 16; freckle track demo --frames 30 --out a.avi"), 1);
  EXPECT_THAT(err(), HasSubstr("cannot write a.avi: File too large"));
  EXPECT_EQ(folder.read("a.avi"), "old");
}

class Window : public InShell {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eventually([&] { return folder.read("display").ends_with('\n'); }));
    display_ = "export DISPLAY=:" + split(folder.read("display"), '\n')[0] + "; ";
  }

  Process open(const std::string& arguments) {
    return start(display_ + "exec freckle track " + arguments);
  }

  // With no window manager, keys go to the window under the pointer. Of those pressed between two
  // frames OpenCV keeps only the last, so each is given time to arrive.
  void press(const std::string& key) {
    const std::string command = "xdotool mousemove 150 150 key " + key + " sleep 0.7";
    ASSERT_EQ(Process(display_ + command, folder.path()).wait(), 0);
  }

 private:
  Process server_{"exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24 >display",
                  folder.path()};
  std::string display_;
};

TEST_F(Window, PausesTakesSnapshotsAndQuits) {
  folder.write("freckle-001.png", "an earlier one");
  Process program = open("demo --fps 10 --size 400x300 --out a.jsonl");
  ASSERT_TRUE(eventually([&] { return line_count("a.jsonl") > 3; })) << err();
  const auto take_snapshot = [&](const std::string& name) {
    press("p");
    EXPECT_TRUE(eventually([&] { return err().find("saved " + name) != std::string::npos; }));
    return folder.read(name);
  };

  press("space");
  const std::string paused = take_snapshot("freckle-002.png");
  EXPECT_TRUE(take_snapshot("freckle-003.png") == paused);
  EXPECT_GT(green_right_of_red(cv::imread(folder / "freckle-002.png")), 10);
  EXPECT_EQ(folder.read("freckle-001.png"), "an earlier one");

  press("a");
  EXPECT_TRUE(take_snapshot("freckle-004.png") != paused);

  const std::size_t lines = line_count("a.jsonl");
  press("s");
  press("c");
  press("space");
  ASSERT_TRUE(eventually([&] { return line_count("a.jsonl") > lines + 1; }));
  press("q");
  EXPECT_EQ(program.wait(), 0);
  const auto tracked = json_lines(folder.read("a.jsonl"));
  EXPECT_LT(tracked.size(), 100);

  // The s and c keys took effect with the first frame after the pause.
  EXPECT_NEAR(tracked.at(lines)["faces"].at(0)["pose"]["z"], 0, 0.01);
  ASSERT_EQ(run("freckle track demo --fps 10 --size 400x300 --out -"), 0);
  EXPECT_EQ(json_lines(out()).at(lines - 1), tracked.at(lines - 1));
  EXPECT_NE(json_lines(out()).at(lines)["faces"][0]["keypoints"],
            tracked.at(lines)["faces"][0]["keypoints"]);
}

}  // namespace
}  // namespace freckle::app
