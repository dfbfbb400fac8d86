#include "io/images/other_formats.h"

#include <mutex>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "adapters/opencv_image.h"
#include "io/images/image_buffer.h"

namespace freckle::io {
namespace {

// OpenCV cannot read a header alone, and takes its own size limit only from the environment at
// start-up. Its allocator is the one place between the header and the pixels, for every format.
class SizeGuard : public cv::MatAllocator {
 public:
  static cv::Mat decode(const cv::Mat& bytes, int flags) {
    static SizeGuard guard;
    static std::once_flag installed;
    std::call_once(installed, cv::Mat::setDefaultAllocator, &guard);
    const struct Armed {
      Armed() { armed = true; }
      ~Armed() { armed = false; }
    } scope;
    return cv::imdecode(bytes, flags);
  }

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    // Decoders keep their bytes in single rows, of any length.
    if (armed && dimensions == 2 && sizes[0] > 1) check_size(sizes[1], sizes[0]);
    return cv::Mat::getStdAllocator()->allocate(dimensions, sizes, type, data, step, access, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag access,
                cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, access, usage);
  }
  void deallocate(cv::UMatData* data) const override {
    cv::Mat::getStdAllocator()->deallocate(data);
  }

 private:
  static inline thread_local bool armed = false;  // Other users of OpenCV are left alone.
};

cv::Mat decode(std::span<const std::uint8_t> bytes) {
  // In imdecode, this flag alone keeps depth and alpha and still applies the EXIF orientation.
  constexpr int kAsStoredButUpright = cv::IMREAD_LOAD_GDAL;
  cv::Mat image;
  try {
    const auto size = static_cast<int>(bytes.size());
    image = SizeGuard::decode(adapters::mat_of({bytes.data(), size, 1, size}), kAsStoredButUpright);
  } catch (const cv::Exception& error) {
    if (error.func == "validateInputImageSize") {
      throw Error("the image is outside the limit of 1 to " + std::to_string(kMaxImageSide) +
                  " pixels a side");
    }
  }
  if (image.empty()) {
    throw Error("not a whole JPEG, PNG, WebP, TIFF, BMP or PNM image; copy it again or convert it");
  }
  check_size(image.cols, image.rows);
  return image;
}

double white_level(const cv::Mat& image) {
  if (image.depth() == CV_32F || image.depth() == CV_64F) return 1;
  if (image.elemSize1() == 1) return 255;
  // Sensors' 10 or 12 bits are often saved unscaled, and would keep only a few levels.
  const double brightest = cv::norm(image, cv::NORM_INF);
  return brightest < 4096 ? std::max(brightest, 255.0) : 65535;
}

void lay_over_white(const cv::Mat& alpha, cv::Mat& grey) {
  cv::multiply(~grey, alpha, grey, 1.0 / 255);
  cv::bitwise_not(grey, grey);
}

}  // namespace

GreyImage decode_other_format(std::span<const std::uint8_t> bytes) {
  cv::Mat stored = decode(bytes);
  stored.convertTo(stored, CV_8U, 255 / white_level(stored));

  GreyImage image{stored.cols, stored.rows, std::vector<std::uint8_t>(stored.total())};
  cv::Mat grey = adapters::mat_of(image.view());
  if (stored.channels() >= 3) {
    cv::cvtColor(stored, grey, cv::COLOR_BGR2GRAY);
  } else {
    cv::extractChannel(stored, grey, 0);
  }
  if (stored.channels() % 2 == 0) {
    cv::Mat alpha;
    cv::extractChannel(stored, alpha, stored.channels() - 1);
    // Many writers leave an unused fourth channel at zero.
    if (cv::countNonZero(alpha) > 0) lay_over_white(alpha, grey);
  }
  return image;
}

}  // namespace freckle::io
