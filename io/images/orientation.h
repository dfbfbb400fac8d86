// How a stored picture must be turned to stand as a viewer shows it.
#pragma once

#include "io/images/image_buffer.h"

namespace freckle::io {

// Every quarter turn and mirror image is some of these, in this order.
struct Orientation {
  bool reverse_x = false;
  bool reverse_y = false;
  bool swap_axes = false;

  friend bool operator==(Orientation, Orientation) = default;
};

// For grey and BGR. Returns `stored` itself if it is upright, and else a view of `upright`.
ImageView turn_upright(const ImageView& stored, Orientation orientation, ImageBuffer& upright);

}  // namespace freckle::io
