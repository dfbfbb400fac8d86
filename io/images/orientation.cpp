#include "io/images/orientation.h"

#include <cstring>
#include <utility>

namespace freckle::io {
namespace {

template <int kPixelBytes>
void turn(const ImageView& stored, Orientation orientation, ImageBuffer& upright) {
  const std::uint8_t* first = stored.row(orientation.reverse_y ? stored.height - 1 : 0) +
                              (orientation.reverse_x ? stored.width - 1 : 0) * kPixelBytes;
  std::ptrdiff_t across = orientation.reverse_x ? -kPixelBytes : kPixelBytes;
  std::ptrdiff_t down = orientation.reverse_y ? -stored.stride : stored.stride;
  int width = stored.width;
  int height = stored.height;
  if (orientation.swap_axes) {
    std::swap(across, down);
    std::swap(width, height);
  }

  upright.reshape(width, height, stored.format);
  std::uint8_t* out = upright.pixels.data();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, out += kPixelBytes) {
      std::memcpy(out, first + y * down + x * across, kPixelBytes);
    }
  }
}

}  // namespace

ImageView turn_upright(const ImageView& stored, Orientation orientation, ImageBuffer& upright) {
  if (orientation == Orientation{}) return stored;
  (stored.format == PixelFormat::kBgr ? turn<3> : turn<1>)(stored, orientation, upright);
  return upright.view();
}

}  // namespace freckle::io
