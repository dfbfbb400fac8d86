#include "io/cameras/opencv_camera.h"

#include <gtest/gtest.h>

#include <future>

namespace freckle::io {
namespace {

// Gives five frames of the width asked, each filled with its number, and is then unplugged.
class StandIn : public cv::VideoCapture {
 public:
  [[nodiscard]] bool isOpened() const override { return true; }
  bool set(int property, double value) override {
    if (property == cv::CAP_PROP_FRAME_WIDTH) width_ = static_cast<int>(value);
    return true;
  }
  bool read(cv::OutputArray image) override {
    if (++count_ <= 5) {
      cv::Mat(2, width_, CV_8UC3, cv::Scalar::all(count_)).copyTo(image);
      return true;
    }
    drained.set_value();
    return false;
  }

  std::promise<void> drained;

 private:
  int width_ = 0;
  int count_ = 0;
};

TEST(OpenCvCamera, GivesASlowReaderTheNewestFrameThenReportsTheUnplug) {
  auto capture = std::make_unique<StandIn>();
  const std::future<void> drained = capture->drained.get_future();
  const auto camera = open_opencv_camera(std::move(capture), {.width = 24});
  drained.wait();
  const ImageView image = camera->read().value().image;
  EXPECT_EQ(image.width, 24);
  EXPECT_EQ(image.data[0], 5);
  EXPECT_THROW(camera->read(), Unavailable);
}

TEST(OpenCvCamera, IsUnavailableIfItDoesNotOpen) {
  EXPECT_THROW(open_opencv_camera(std::make_unique<cv::VideoCapture>(), {}), Unavailable);
}

}  // namespace
}  // namespace freckle::io
