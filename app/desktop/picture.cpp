#include <filesystem>
#include <opencv2/imgcodecs.hpp>

#include "app/desktop/desktop.h"
#include "app/desktop/paint.h"
#include "io/os/atomic_file.h"

namespace freckle::app {
namespace {

class Picture : public Output {
 public:
  explicit Picture(std::string path) : path_(std::move(path)) {}

  void write(const Result& result) override { paint_frame(result, false, canvas_); }

  void finish() override {
    if (!canvas_.empty()) save_picture(canvas_, path_);
  }

 private:
  std::string path_;
  cv::Mat canvas_;
};

}  // namespace

// cv::imwrite would not notice a full disk.
void save_picture(const cv::Mat& picture, const std::string& path) {
  std::vector<std::uint8_t> bytes;
  cv::imencode(std::filesystem::path(path).extension(), picture, bytes,
               {cv::IMWRITE_JPEG_QUALITY, 90});
  io::write_atomically(path, std::as_bytes(std::span(bytes)));
}

std::unique_ptr<Output> open_picture(const std::string& path) {
  return std::make_unique<Picture>(path);
}

}  // namespace freckle::app
