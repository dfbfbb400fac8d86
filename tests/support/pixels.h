// Compares pictures in tests.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "freckle/image.h"

namespace freckle {

// Over every byte. Infinite if the sizes differ.
inline double mean_difference(const ImageView& a, const ImageView& b) {
  const int row_bytes = a.width * bytes_per_pixel(a.format);
  if (a.height != b.height || row_bytes != b.width * bytes_per_pixel(b.format)) {
    return std::numeric_limits<double>::infinity();
  }
  double sum = 0;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < row_bytes; ++x) sum += std::abs(a.row(y)[x] - b.row(y)[x]);
  }
  return sum / row_bytes / a.height;
}

// The largest difference between a BGR image's pixel and a colour.
inline int colour_difference(const ImageView& image, int x, int y, std::array<int, 3> bgr) {
  int largest = 0;
  for (int i = 0; i < 3; ++i)
    largest = std::max(largest, std::abs(image.row(y)[3 * x + i] - bgr[i]));
  return largest;
}

}  // namespace freckle
