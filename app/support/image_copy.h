// Keeps a frame beyond the source's next read().
#pragma once

#include <algorithm>

#include "io/images/image_buffer.h"

namespace freckle::app {

inline io::ImageBuffer copy_of(const ImageView& image) {
  io::ImageBuffer copy;
  copy.reshape(image.width, image.height, image.format);
  for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), copy.stride(), copy.row(y));
  return copy;
}

}  // namespace freckle::app
