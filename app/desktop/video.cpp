// OpenCV's writer reports no errors, so this one stops before the disk is full, while the file's
// index still fits, and reads the file back at the end.
#include <fmt/format.h>

#include <filesystem>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "app/desktop/desktop.h"
#include "app/desktop/paint.h"
#include "freckle/error.h"

namespace freckle::app {
namespace {

namespace fs = std::filesystem;

class Video : public Output {
 public:
  // FFmpeg would take a relative name with a colon for a URL.
  Video(const std::string& path, double frame_rate)
      : path_(fs::absolute(path)), frame_rate_(frame_rate) {}

  void write(const Result& result) override {
    paint_frame(result, false, canvas_);
    if (!writer_.isOpened()) open();
    if (canvas_.size() != size_) cv::resize(canvas_, canvas_, size_, 0, 0, cv::INTER_AREA);
    constexpr std::uintmax_t kBuffered = 1 << 20;
    constexpr std::uintmax_t kIndexEntry = 32;
    if (fs::space(path_).available < kBuffered + canvas_.total() + kIndexEntry * frames_) {
      fail(fmt::format("the disk is full; the file holds the first {} frames", frames_));
    }
    writer_.write(canvas_);
    ++frames_;
  }

  void finish() override {
    if (frames_ == 0) return;
    writer_.release();
    // Packets are counted without being decoded.
    cv::VideoCapture reader(path_, cv::CAP_FFMPEG, {cv::CAP_PROP_FORMAT, -1});
    std::uintmax_t saved = 0;
    while (reader.grab()) ++saved;
    if (saved < frames_) fail(fmt::format("only {} of {} frames were saved", saved, frames_));
  }

 private:
  void open() {
    size_ = canvas_.size();
    // MPEG-4 is the one codec that every FFmpeg has and all four containers take.
    const int codec = cv::VideoWriter::fourcc('m', 'p', '4', 'v');
    if (!writer_.open(path_, cv::CAP_FFMPEG, codec, frame_rate_, size_)) {
      fail("check that its folder is writable and has room");
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(fmt::format("cannot write {}: {}", path_, cause));
  }

  std::string path_;
  double frame_rate_;
  cv::VideoWriter writer_;
  cv::Size size_;  // Of the first frame. A stream that changes size is scaled to it.
  cv::Mat canvas_;
  std::uintmax_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_video(const std::string& path, const io::SourceInfo& source) {
  return std::make_unique<Video>(path, source.frame_rate);
}

}  // namespace freckle::app
