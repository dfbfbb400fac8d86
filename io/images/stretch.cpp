#include "io/images/stretch.h"

#include <algorithm>
#include <cmath>

namespace freckle::io {
namespace {

// Each byte of a row is a blend of two stored ones.
struct Blend {
  int left = 0;
  int right = 0;
  int right_share = 0;  // In 256ths.
};

std::vector<Blend> blends_for(const ImageView& stored, int width) {
  const int bytes = bytes_per_pixel(stored.format);
  std::vector<Blend> blends;
  for (int x = 0; x < width; ++x) {
    const double at = std::max(0.0, (x + 0.5) * stored.width / width - 0.5);
    const int left = static_cast<int>(at);
    const int right = std::min(left + 1, stored.width - 1);
    for (int byte = 0; byte < bytes; ++byte) {
      blends.push_back(
          {left * bytes + byte, right * bytes + byte, static_cast<int>(256 * (at - left))});
    }
  }
  return blends;
}

}  // namespace

double pixel_aspect_of(int numerator, int denominator) {
  const double aspect = numerator > 0 && denominator > 0 ? 1.0 * numerator / denominator : 1;
  return std::abs(aspect - 1) < 0.01 ? 1 : aspect;
}

ImageView stretch(const ImageView& stored, double pixel_aspect, ImageBuffer& shown) {
  if (pixel_aspect == 1) return stored;
  const std::int64_t width = std::llround(stored.width * pixel_aspect);
  check_size(width, stored.height);
  shown.reshape(static_cast<int>(width), stored.height, stored.format);
  const std::vector<Blend> blends = blends_for(stored, shown.width);
  std::uint8_t* out = shown.pixels.data();
  for (int y = 0; y < stored.height; ++y) {
    const std::uint8_t* row = stored.row(y);
    for (const auto [left, right, share] : blends) {
      *out++ = (row[left] * (256 - share) + row[right] * share + 128) >> 8;
    }
  }
  return shown.view();
}

}  // namespace freckle::io
