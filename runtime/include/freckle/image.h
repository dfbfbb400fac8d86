// Views of the caller's pixels. Decoding files and talking to cameras happen elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace freckle {

// Only luma is used, so kNv12 reads its first plane alone and serves any planar YUV format.
enum class PixelFormat { kGrey, kBgr, kRgb, kBgra, kRgba, kYuyv, kNv12 };

// In the first plane.
constexpr int bytes_per_pixel(PixelFormat format) {
  switch (format) {
    case PixelFormat::kBgra:
    case PixelFormat::kRgba:
      return 4;
    case PixelFormat::kBgr:
    case PixelFormat::kRgb:
      return 3;
    case PixelFormat::kYuyv:
      return 2;
    default:
      return 1;
  }
}

inline constexpr int kMaxImageSide = 16384;

struct ImageView {
  const std::uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;  // Bytes from one row to the next.
  PixelFormat format = PixelFormat::kGrey;

  [[nodiscard]] const std::uint8_t* row(int y) const { return data + y * stride; }
};

// Throws Error for an empty view, a stride shorter than a row, or a side above kMaxImageSide.
void check_image(const ImageView& image);

struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // Row by row, without padding.

  [[nodiscard]] ImageView view() const { return {pixels.data(), width, height, width}; }
};

}  // namespace freckle
