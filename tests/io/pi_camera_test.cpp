#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "io/sources/open.h"
#include "tests/io/listener.h"
#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"

namespace freckle::io {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

class PiCamera : public testing::Test, public Listener {
 protected:
  PiCamera() {
    std::filesystem::create_symlink(FRECKLE_SOURCE_DIR "/tests/io/rpicam_stand_in.sh",
                                    folder / "rpicam-vid");
    ::setenv("PATH", folder.path().c_str(), 1);
  }
  void TearDown() override { ::setenv("PATH", path.c_str(), 1); }

  std::string path = std::getenv("PATH");
  ScratchFolder folder;
};

TEST_F(PiCamera, IsListedWithEachModeOnce) {
  const std::vector<CameraInfo> cameras = list_cameras();
  ASSERT_GE(cameras.size(), 2);
  EXPECT_THAT(cameras[0].description, HasSubstr("imx219"));
  EXPECT_THAT(cameras[0].modes, ElementsAre(FieldsAre("YUV420", 640, 480, 206.65),
                                            FieldsAre("YUV420", 1640, 1232, 41.85),
                                            FieldsAre("YUV420", 3280, 2464, 21.19)));
  EXPECT_EQ(cameras[1].name, "pi:1");
}

TEST_F(PiCamera, IsPickedWhenNoneIsNamedEvenOnAnOlderSystem) {
  std::filesystem::rename(folder / "rpicam-vid", folder / "libcamera-vid");
  const auto camera = open_source("");
  EXPECT_EQ(camera->info().name, "pi:0");
  EXPECT_TRUE(camera->read().value().captured_at);
  EXPECT_EQ(camera->colour().width, 640);
}

TEST_F(PiCamera, AsksForRowsWithoutPadding) {
  const auto camera = open_source("pi:1", {.width = 800, .height = 600});
  const ImageView image = camera->read().value().image;
  EXPECT_THAT(folder.read("arguments"),
              testing::ContainsRegex("--camera 1 .*--width 768 --height 576"));
  EXPECT_EQ(image.row(0)[0], image.row(575)[767]);
}

TEST_F(PiCamera, SeesTheWholeWidthOfItsSensor) {
  ASSERT_TRUE(open_source("pi:0", options)->read());
  EXPECT_THAT(folder.read("arguments"),
              testing::ContainsRegex("--height 480 .*--mode 1640:1232:10"));
  ASSERT_TRUE(open_source("pi:2", options)->read());
  EXPECT_THAT(folder.read("arguments"),
              testing::ContainsRegex("--height 360 .*--mode 2304:1296:10"));
  EXPECT_THAT(notices, ElementsAre());
}

TEST_F(PiCamera, SaysSoWhenOnlyACropReachesTheRate) {
  options.frame_rate = 90;
  ASSERT_TRUE(open_source("pi:0", options)->read());
  EXPECT_THAT(folder.read("arguments"), HasSubstr("--mode 640:480:10"));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("only 39% of its width")));
}

TEST_F(PiCamera, HasFullRangeColours) {
  const auto camera = open_source("pi");
  const int n = camera->read().value().image.data[0];  // Y, U and V alike.
  EXPECT_NEAR(camera->colour().data[1], n + (0.344 + 0.714) * (128 - n), 1);
}

TEST_F(PiCamera, GivesASlowReaderTheNewestFrame) {
  const auto camera = open_source("pi");
  for (int i = 0; i < 3000 && !std::filesystem::exists(folder / "sent"); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_GE(camera->read().value().image.data[0], 6);  // The end of the last may be in the pipe.
}

TEST_F(PiCamera, PassesOnWhyRpicamFailed) {
  folder.write("busy", "");
  EXPECT_THAT(error_of([] { open_source("pi")->read(); }),
              HasSubstr("pi:0: rpicam-vid stopped (ERROR: *** failed to acquire camera ***)"));
}

TEST_F(PiCamera, SaysHowToInstallRpicam) {
  std::filesystem::remove(folder / "rpicam-vid");
  EXPECT_THAT(error_of([] { open_source("pi"); }), HasSubstr("apt install rpicam-apps"));
}

TEST_F(PiCamera, StartsRpicamAgainWhenItEnds) {
  folder.write("once", "");
  const auto camera = open_source("pi", options);
  for (double last = -1; notices.size() < 2;) {
    const double time = camera->read().value().time;
    ASSERT_GT(time, std::exchange(last, time));
  }
  EXPECT_THAT(notices, ElementsAre(HasSubstr("rpicam-vid stopped"), "pi:0: connected"));
}

TEST_F(PiCamera, LeavesNoProcessBehind) {
  EXPECT_TRUE(open_source("pi")->read());
  EXPECT_EQ(::kill(std::stoi(folder.read("pid")), 0), -1);
}

}  // namespace
}  // namespace freckle::io
