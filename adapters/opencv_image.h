// OpenCV's images as views, and the reverse. Neither direction copies pixels.
#pragma once

#include <opencv2/core/mat.hpp>

#include "freckle/error.h"
#include "freckle/image.h"

namespace freckle::adapters {

// For 8-bit grey, BGR and BGRA images.
inline ImageView view_of(const cv::Mat& image) {
  const auto format = [&] {
    switch (image.type()) {
      case CV_8UC1:
        return PixelFormat::kGrey;
      case CV_8UC3:
        return PixelFormat::kBgr;
      case CV_8UC4:
        return PixelFormat::kBgra;
      default:
        throw Error("the image is not 8-bit grey, BGR or BGRA; convert it first");
    }
  }();
  return {image.data, image.cols, image.rows, static_cast<std::ptrdiff_t>(image.step[0]), format};
}

// OpenCV has no read-only header, so clone the result before drawing on it.
inline cv::Mat mat_of(const ImageView& image) {
  return {image.height, image.width, CV_8UC(bytes_per_pixel(image.format)),
          const_cast<std::uint8_t*>(image.data), static_cast<std::size_t>(image.stride)};
}

}  // namespace freckle::adapters
