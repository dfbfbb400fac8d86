// What needs no device. The rest runs against a real driver, in vivid/.
#include <gmock/gmock.h>

#include <map>

#include "io/cameras/v4l2_format.h"
#include "io/cameras/v4l2_node.h"
#include "io/images/jpeg_encoder.h"
#include "tests/support/errors.h"
#include "tests/support/pixels.h"

namespace freckle::io {
namespace {

using testing::HasSubstr;

std::string choice_for(const SourceOptions& wanted) {
  const std::vector<CameraMode> webcam = {{"GREY", 640, 480, 30},    {"MJPEG", 640, 480, 60},
                                          {"YUYV", 640, 480, 29.97}, {"YUYV", 1920, 1080, 5},
                                          {"MJPEG", 1920, 1080, 30}, {"YUYV", 320, 240, 30}};
  const CameraMode& mode = best_mode(webcam, wanted);
  return mode.format + " " + std::to_string(mode.width);
}

TEST(V4l2Mode, IsMjpegOnlyWhereRawFramesWouldBeTooSlow) {
  EXPECT_EQ(choice_for({1920, 1080, 30}), "MJPEG 1920");
  EXPECT_EQ(choice_for({1920, 1080, 5}), "YUYV 1920");
  EXPECT_EQ(choice_for({640, 480, 30}), "YUYV 640");
  EXPECT_EQ(choice_for({640, 480, 120}), "MJPEG 640");
}

TEST(V4l2Mode, HasTheNearestSize) {
  EXPECT_EQ(choice_for({700, 500}), "YUYV 640");
  EXPECT_EQ(choice_for({16, 16}), "YUYV 320");
}

NodeKind kind_of(std::string_view driver, std::uint32_t caps) {
  v4l2_capability node{.capabilities = ~0U, .device_caps = caps | V4L2_CAP_STREAMING};
  std::ranges::copy(driver, node.driver);
  return classify(node);
}

TEST(V4l2Node, IsACameraOnlyIfItGivesPicturesItself) {
  EXPECT_EQ(kind_of("uvcvideo", V4L2_CAP_VIDEO_CAPTURE), NodeKind::kCamera);
  EXPECT_EQ(kind_of("uvcvideo", V4L2_CAP_META_CAPTURE), NodeKind::kOther);
  EXPECT_EQ(kind_of("bcm2835-codec", V4L2_CAP_VIDEO_M2M_MPLANE), NodeKind::kOther);
  EXPECT_EQ(kind_of("bcm2835-isp", V4L2_CAP_VIDEO_CAPTURE), NodeKind::kOther);
  EXPECT_EQ(kind_of("unicam", V4L2_CAP_VIDEO_CAPTURE), NodeKind::kPiReceiver);
  EXPECT_EQ(kind_of("tegra-video", V4L2_CAP_VIDEO_CAPTURE_MPLANE), NodeKind::kCamera);
  EXPECT_EQ(kind_of("pispbe", V4L2_CAP_VIDEO_CAPTURE_MPLANE), NodeKind::kOther);
  EXPECT_EQ(kind_of("intel-ipu6-isys", V4L2_CAP_VIDEO_CAPTURE_MPLANE), NodeKind::kRawReceiver);
  EXPECT_EQ(kind_of("isys", V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_IO_MC), NodeKind::kRawReceiver);
}

TEST(V4l2Node, SaysWhenANameIsNoCamera) {
  EXPECT_THAT(error_of([] { open_source("999"); }), HasSubstr("camera 999: it is not connected"));
  EXPECT_THAT(error_of([] { open_source("/dev/null"); }), HasSubstr("it is not a camera"));
}

TEST(V4l2Decoder, ReadsPaddedRowsInPlaceAndSkipsAShortFrame) {
  // Two red pixels on each of two rows, with 7 as the padding.
  const std::map<std::uint32_t, std::vector<std::uint8_t>> frames = {
      {V4L2_PIX_FMT_YUYV, {81, 90, 81, 240, 7, 7, 81, 90, 81, 240, 7, 7}},
      {V4L2_PIX_FMT_YVYU, {81, 240, 81, 90, 7, 7, 81, 240, 81, 90, 7, 7}},
      {V4L2_PIX_FMT_RGB24, {255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0}},
      {V4L2_PIX_FMT_BGR24, {0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255}},
      {V4L2_PIX_FMT_NV21, {81, 81, 7, 7, 7, 7, 81, 81, 7, 7, 7, 7, 240, 90, 7, 7, 7, 7}},
      {V4L2_PIX_FMT_NV12, {81, 81, 7, 7, 7, 7, 81, 81, 7, 7, 7, 7, 90, 240, 7, 7, 7, 7}},
      {V4L2_PIX_FMT_YUV420, {81, 81, 7, 7, 7, 7, 81, 81, 7, 7, 7, 7, 90, 7, 7, 240, 7, 7}}};
  for (const auto& [code, bytes] : frames) {
    V4l2Decoder decoder({.width = 2, .height = 2, .pixelformat = code, .bytesperline = 6});
    EXPECT_EQ(decoder.luma({bytes}).value().row(1), &bytes[6]);
    EXPECT_LE(colour_difference(decoder.colour(), 1, 1, {0, 0, 255}), 1);
    EXPECT_FALSE(decoder.luma({std::span(bytes).first(bytes.size() - 1)}));
  }
}

TEST(V4l2Decoder, ReadsUyvy) {
  const std::vector<std::uint8_t> bytes = {90, 81, 240, 82};
  V4l2Decoder decoder({.width = 2, .height = 1, .pixelformat = V4L2_PIX_FMT_UYVY});
  EXPECT_EQ(decoder.luma({bytes}).value().data[1], 82);
  EXPECT_LE(colour_difference(decoder.colour(), 0, 0, {0, 0, 255}), 1);
}

TEST(V4l2Decoder, ReadsPlanesThatHaveBuffersOfTheirOwn) {
  const std::vector<std::uint8_t> luma(8, 81);
  const std::vector<std::uint8_t> u = {0, 7, 7, 90, 7, 7};
  const std::vector<std::uint8_t> v = {0, 7, 7, 240, 7, 7};
  V4l2Decoder decoder({.width = 2, .height = 4, .pixelformat = V4L2_PIX_FMT_YUV420M}, 3);
  ASSERT_TRUE(decoder.luma({luma, u, v}));
  EXPECT_LE(colour_difference(decoder.colour(), 1, 3, {0, 0, 255}), 1);
  EXPECT_FALSE(decoder.luma({luma, u}));
}

TEST(V4l2Decoder, ReadsMjpegWithoutHuffmanTablesAndSkipsATornFrame) {
  const std::array<std::uint8_t, 3> red{0, 0, 255};
  std::string jpeg = encode_jpeg({red.data(), 1, 1, 3, PixelFormat::kBgr}, JCS_EXT_BGR);
  const std::size_t tables = jpeg.find("\xFF\xC4");
  jpeg.erase(tables, jpeg.find("\xFF\xDA") - tables);
  const std::vector<std::uint8_t> bytes(jpeg.begin(), jpeg.end());

  V4l2Decoder decoder({.width = 1, .height = 1, .pixelformat = V4L2_PIX_FMT_MJPEG});
  EXPECT_NEAR(decoder.luma({bytes}).value().data[0], 76, 1);
  EXPECT_LE(colour_difference(decoder.colour(), 0, 0, {0, 0, 255}), 2);
  EXPECT_FALSE(decoder.luma({std::span(bytes).first(bytes.size() - 6)}));
  EXPECT_FALSE(decoder.luma({}));
}

}  // namespace
}  // namespace freckle::io
