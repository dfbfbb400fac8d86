// The V4L2 source against vivid, the kernel's virtual camera. run_in_qemu.sh runs it.
#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "io/cameras/v4l2_camera.h"
#include "io/cameras/v4l2_format.h"
#include "io/cameras/v4l2_node.h"
#include "io/sources/open.h"
#include "io/sources/waiting.h"
#include "tests/io/listener.h"
#include "tests/support/errors.h"
#include "tests/support/pixels.h"

namespace freckle::io {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;

// Two webcams, each with a capture, an output and a metadata node.
constexpr const char* kTwoCameras = "n_devs=2 node_types=0x20101,0x20101 vid_cap_nr=0,10";
constexpr const char* kOneCamera = "node_types=1";

void plug_in(const std::string& settings) {
  ASSERT_EQ(std::system(("insmod /vivid.ko " + settings).c_str()), 0);
}

void remove_all_cameras() {
  if (!std::filesystem::exists("/sys/module/vivid")) return;
  EXPECT_EQ(std::system("rmmod vivid"), 0);
}

void set_control(std::string_view name, int value = 0) {
  const V4l2Node node("/dev/video0");
  v4l2_queryctrl query{};
  do {
    query.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
    node.request(VIDIOC_QUERYCTRL, &query);
  } while (name != reinterpret_cast<const char*>(query.name));
  v4l2_control control{query.id, value};
  node.request(VIDIOC_S_CTRL, &control);
}

class Vivid : public testing::Test, public Listener {
 protected:
  Vivid() {
    options.width = 320;
    options.height = 180;
  }

  void SetUp() override {
    ASSERT_NE(std::getenv("freckle_vivid_test"), nullptr) << "run this through run_in_qemu.sh";
    is_in_machine_ = true;
  }
  void TearDown() override {
    if (is_in_machine_) remove_all_cameras();
  }

  std::string error_opening(const std::string& name) {
    return error_of([&] { open_source(name, options)->read(); });
  }

 private:
  bool is_in_machine_ = false;
};

TEST_F(Vivid, TwoCamerasAreListedAsTwoThoughTheyHaveSixNodes) {
  plug_in(kTwoCameras);
  ASSERT_EQ(v4l2_paths().size(), 6);
  const std::vector<CameraInfo> cameras = list_cameras();
  ASSERT_THAT(cameras, ElementsAre(Field(&CameraInfo::name, "/dev/video0"),
                                   Field(&CameraInfo::name, "/dev/video10")));
  EXPECT_THAT(cameras[0].modes, Contains(FieldsAre("YUYV", 640, 480, testing::Gt(0))));
  EXPECT_THAT(error_opening("1"), HasSubstr("carries no pictures"));
}

TEST_F(Vivid, GivesTheNearestSizeAndTheRateAsked) {
  plug_in(kOneCamera);
  const auto camera = open_source("", {.width = 650, .height = 470, .frame_rate = 10});
  EXPECT_THAT(camera->info(), FieldsAre("/dev/video0", true, true, 10, 1, testing::_, testing::_));
  const Frame frame = camera->read().value();
  EXPECT_EQ(frame.image.width, 640);
  EXPECT_EQ(frame.image.height, 480);
  EXPECT_EQ(frame.time, 0);
}

TEST_F(Vivid, ShowsItsColourBarsInColour) {
  plug_in(kOneCamera);
  const auto camera = open_source("0", options);
  ASSERT_TRUE(camera->read());
  const ImageView bars = camera->colour();
  EXPECT_LT(colour_difference(bars, 220, 170, {0, 0, 191}), 6);
  EXPECT_LT(colour_difference(bars, 260, 170, {191, 0, 0}), 6);
}

TEST_F(Vivid, ShowsItsColourBarsThroughTheMultiPlanarInterface) {
  plug_in("node_types=1 multiplanar=2");
  const auto camera = open_source("", options);
  ASSERT_TRUE(camera->read());
  EXPECT_LT(colour_difference(camera->colour(), 220, 170, {0, 0, 191}), 6);
}

TEST_F(Vivid, ShowsItsColourBarsInEveryRawFormat) {
  plug_in("node_types=1 multiplanar=2");
  for (const V4l2Format& format : kV4l2Formats) {
    if (format.packing == Packing::kJpeg || format.name == "GREY") continue;
    const CameraMode mode{std::string(format.name), options.width, options.height};
    const auto camera = open_v4l2_camera(V4l2Node("/dev/video0"), mode, options);
    ASSERT_TRUE(camera->read()) << format.name;
    EXPECT_LT(colour_difference(camera->colour(), 220, 170, {0, 0, 191}), 6) << format.name;
  }
}

TEST_F(Vivid, PassesOverAFirstCameraThatDoesNotStart) {
  plug_in(kTwoCameras);
  set_control("Inject VIDIOC_STREAMON Error");
  EXPECT_EQ(open_source("", options)->info().name, "/dev/video10");
}

TEST_F(Vivid, GivesASlowReaderAFrameFromAfterItsPause) {
  plug_in(kOneCamera);
  const auto camera = open_source("0", options);
  ASSERT_TRUE(camera->read());
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const double late_in_the_pause = steady_seconds();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  const double captured_at = camera->read().value().captured_at.value();
  EXPECT_GT(captured_at, late_in_the_pause);
  EXPECT_LT(captured_at, steady_seconds() + 0.1);  // vivid may stamp the end of the exposure.
}

TEST_F(Vivid, SkipsABufferThatTheDriverMarksAsDamaged) {
  plug_in(kOneCamera);
  options.frame_rate = 1;
  const auto camera = open_source("0", options);
  ASSERT_TRUE(camera->read());
  set_control("Inject V4L2_BUF_FLAG_ERROR");
  EXPECT_GT(camera->read().value().time, 1.5);
  EXPECT_THAT(notices, ElementsAre());
}

TEST_F(Vivid, GoesOnThroughDroppedFrames) {
  plug_in(kOneCamera);
  set_control("Percentage of Dropped Buffers", 50);
  const auto camera = open_source("0", options);
  for (double last = -1, count = 0; count < 20; ++count) {
    const double time = camera->read().value().time;
    ASSERT_GT(time, std::exchange(last, time));
  }
  EXPECT_THAT(notices, ElementsAre());
}

TEST_F(Vivid, GivesUpOnACameraThatNeverSendsAFrame) {
  plug_in(kOneCamera);
  set_control("Percentage of Dropped Buffers", 100);
  EXPECT_THAT(error_opening("0"), HasSubstr("/dev/video0: it sends no frames"));
}

TEST_F(Vivid, ReportsAFailureToStart) {
  plug_in(kOneCamera);
  for (const char* control : {"Inject VIDIOC_REQBUFS Error", "Inject VIDIOC_QBUF Error",
                              "Inject VIDIOC_STREAMON Error"}) {
    set_control(control);
    EXPECT_THAT(error_opening("0"), HasSubstr("it failed")) << control;
  }
  EXPECT_TRUE(open_source("0", options)->read());
}

TEST_F(Vivid, ResumesAfterAFatalErrorAndAfterADisconnect) {
  plug_in(kOneCamera);
  const auto camera = open_source("0", options);
  double time = camera->read().value().time;
  for (const auto& [control, cause] : {std::pair("Inject Fatal Streaming Error", "it failed"),
                                       {"Disconnect", "it is not connected"}}) {
    notices.clear();
    set_control(control);
    const double before = std::exchange(time, camera->read().value().time);
    EXPECT_GT(time, before);
    EXPECT_THAT(notices, ElementsAre(HasSubstr(cause), "/dev/video0: connected"));
  }
}

TEST_F(Vivid, FindsItsOwnCameraAgainUnderAnotherNumberAndIgnoresItsTwin) {
  plug_in(kTwoCameras);
  after_idling(3, [] {
    remove_all_cameras();
    plug_in("n_devs=2 node_types=1,1 vid_cap_nr=7,0");
  });
  const auto camera = open_source("", options);
  ASSERT_TRUE(camera->read());
  set_control("Disconnect");
  ASSERT_TRUE(camera->read());
  EXPECT_EQ(camera->info().name, "/dev/video7");
}

TEST_F(Vivid, WaitsForACameraOnlyIfAsked) {
  EXPECT_THROW(open_source("", options), NoCamera);
  options.wait = true;
  after_idling(7, [] { plug_in(kOneCamera); });
  EXPECT_TRUE(open_source("", options)->read());
  EXPECT_THAT(notices, ElementsAre(HasSubstr("no camera was found"), "/dev/video0: connected"));
}

TEST_F(Vivid, SaysThatAnotherProgramHasTheCamera) {
  plug_in(kOneCamera);
  const auto other = open_source("0", options);
  EXPECT_THAT(error_opening(""), HasSubstr("/dev/video0: another program is using it"));
}

TEST_F(Vivid, SaysHowToGetPermission) {
  plug_in(kOneCamera);
  ASSERT_EQ(::seteuid(1000), 0);
  EXPECT_THAT(error_opening(""), HasSubstr("/dev/video0: you may not use it; run `sudo usermod"));
  EXPECT_THAT(list_cameras(), ElementsAre(Field(&CameraInfo::problem, HasSubstr("usermod"))));
  ASSERT_EQ(::seteuid(0), 0);
}

}  // namespace
}  // namespace freckle::io
