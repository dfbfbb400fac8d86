// Owned pixels in any packed format, whose memory is reused from frame to frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "freckle/error.h"
#include "freckle/image.h"

namespace freckle::io {

// For a size that a header claims, before anything is allocated for it.
inline void check_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > kMaxImageSide || height > kMaxImageSide) {
    throw Error("the image is " + std::to_string(width) + "x" + std::to_string(height) +
                ", outside the limit of 1 to " + std::to_string(kMaxImageSide) + " pixels a side");
  }
}

struct ImageBuffer {
  int width = 0;
  int height = 0;
  PixelFormat format = PixelFormat::kGrey;
  std::vector<std::uint8_t> pixels;  // Row by row, without padding.

  void reshape(int new_width, int new_height, PixelFormat new_format) {
    check_size(new_width, new_height);
    width = new_width;
    height = new_height;
    format = new_format;
    pixels.resize(stride() * height);
  }

  [[nodiscard]] std::ptrdiff_t stride() const {
    return std::ptrdiff_t{width} * bytes_per_pixel(format);
  }
  [[nodiscard]] std::uint8_t* row(int y) { return pixels.data() + y * stride(); }
  [[nodiscard]] ImageView view() const { return {pixels.data(), width, height, stride(), format}; }
};

inline ImageBuffer copy_of(const ImageView& image) {
  ImageBuffer copy;
  copy.reshape(image.width, image.height, image.format);
  for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), copy.stride(), copy.row(y));
  return copy;
}

}  // namespace freckle::io
