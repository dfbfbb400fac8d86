#include <filesystem>
#include <opencv2/imgcodecs.hpp>

#include "app/desktop/desktop.h"
#include "app/desktop/paint.h"
#include "app/outputs/output_file.h"

namespace freckle::app {
namespace {

class Picture : public Output {
 public:
  explicit Picture(std::string path) : path_(std::move(path)) {}

  void write(const Result& result) override {
    if (result.file.empty()) return paint_frame(result, false, canvas_);
    // Faces are found in luma alone, so the colours must be read now.
    canvas_ = cv::imread(std::string(result.file));
    if (canvas_.size() != cv::Size(result.width, result.height)) {
      throw Error("cannot read the colours of " + std::string(result.file));
    }
    paint(overlay_of(result, false), canvas_);
  }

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
  OutputFile(path).write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::unique_ptr<Output> open_picture(const std::string& path) {
  return std::make_unique<Picture>(path);
}

}  // namespace freckle::app
