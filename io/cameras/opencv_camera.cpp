#include "io/cameras/opencv_camera.h"

#include <cctype>

#include "adapters/opencv_image.h"
#include "io/sources/kinds.h"
#include "io/sources/newest.h"
#include "io/sources/open.h"

namespace freckle::io {
namespace {

// Returns the rate that the camera chose.
double set_mode(cv::VideoCapture& capture, const SourceOptions& options) {
  if (!capture.isOpened()) {
    throw Unavailable(
        "it does not open; plug it in, close other programs that use it, and allow this one to use "
        "the camera in the system's privacy settings");
  }
  capture.set(cv::CAP_PROP_FRAME_WIDTH, options.width);
  capture.set(cv::CAP_PROP_FRAME_HEIGHT, options.height);
  capture.set(cv::CAP_PROP_FPS, options.frame_rate);
  const double rate = capture.get(cv::CAP_PROP_FPS);
  return rate > 0 ? rate : options.frame_rate;
}

class OpenCvCamera : public Source {
 public:
  OpenCvCamera(std::unique_ptr<cv::VideoCapture> capture, SourceOptions options)
      : capture_(std::move(capture)),
        options_(std::move(options)),
        frame_rate_(set_mode(*capture_, options_)),
        frames_([this](cv::Mat& frame) {
          if (!capture_->read(frame)) throw Unavailable("it stopped sending frames; plug it in");
        }) {}

  [[nodiscard]] SourceInfo info() const override {
    return {.is_camera = true, .is_live = true, .frame_rate = frame_rate_};
  }

  std::optional<Frame> read() override {
    const auto* arrival = frames_.take(options_);
    if (arrival == nullptr) return std::nullopt;
    return Frame{colour(), arrival->time, arrival->time};
  }

  ImageView colour() override { return adapters::view_of(frames_.taken()); }

 private:
  std::unique_ptr<cv::VideoCapture> capture_;
  SourceOptions options_;
  double frame_rate_;
  Newest<cv::Mat> frames_;
};

}  // namespace

std::unique_ptr<Source> open_opencv_camera(std::unique_ptr<cv::VideoCapture> capture,
                                           const SourceOptions& options) {
  return std::make_unique<OpenCvCamera>(std::move(capture), options);
}

// OpenCV cannot list cameras or their modes, but it numbers them without gaps.
std::vector<CameraInfo> list_cameras() {
  std::vector<CameraInfo> cameras;
  for (cv::VideoCapture capture; capture.open(static_cast<int>(cameras.size()));) {
    const CameraMode mode{"BGR", static_cast<int>(capture.get(cv::CAP_PROP_FRAME_WIDTH)),
                          static_cast<int>(capture.get(cv::CAP_PROP_FRAME_HEIGHT)),
                          capture.get(cv::CAP_PROP_FPS)};
    cameras.push_back({std::to_string(cameras.size()), capture.getBackendName(), {mode}});
  }
  return cameras;
}

Connect connect_to_camera(const std::string& name, const SourceOptions& options) {
  if (std::isdigit(name.front()) == 0) {
    throw Error(name + ": on this system a camera is named by its number; see `freckle cameras`");
  }
  return [number = std::stoi(name), options] {
    return open_opencv_camera(std::make_unique<cv::VideoCapture>(number), options);
  };
}

}  // namespace freckle::io
