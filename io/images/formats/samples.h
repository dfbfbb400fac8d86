// A decoder's pixels at any depth, and what a viewer shows of them.
#pragma once

#include <cstddef>

#include "io/images/image_buffer.h"

namespace freckle::io {

enum class SampleType { k8Bit, k16Bit, kFloat };

struct Samples {
  const void* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;  // In bytes.
  int channels = 4;           // Grey or RGB; an even number ends with alpha.
  SampleType type = SampleType::k8Bit;
  bool is_premultiplied = false;
};

// As 8-bit grey or BGR, with transparency laid over white.
ImageBuffer flatten(PixelFormat format, const Samples& samples);

}  // namespace freckle::io
