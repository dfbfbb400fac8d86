// Keeps a frame beyond the source's next read().
#pragma once

#include <algorithm>

#include "adapters/image_buffer.h"

namespace freckle::app {

inline adapters::ImageBuffer copy_of(const ImageView& image) {
  adapters::ImageBuffer copy;
  copy.reshape(image.width, image.height, image.format);
  for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), copy.stride(), copy.row(y));
  return copy;
}

}  // namespace freckle::app
