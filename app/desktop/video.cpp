#include "adapters/opencv_image.h"
#include "app/desktop/desktop.h"
#include "app/desktop/paint.h"
#include "io/video/video_writer.h"

namespace freckle::app {
namespace {

class Video : public Output {
 public:
  Video(const std::string& path, const io::SourceInfo& source) : writer_(path, source) {}

  void write(const Result& result) override {
    paint_frame(result, false, canvas_);
    writer_.write(adapters::view_of(canvas_), result.time);
  }

  void finish() override { writer_.finish(); }

 private:
  io::VideoWriter writer_;
  cv::Mat canvas_;
};

}  // namespace

std::unique_ptr<Output> open_video(const std::string& path, const io::SourceInfo& source) {
  return std::make_unique<Video>(path, source);
}

}  // namespace freckle::app
