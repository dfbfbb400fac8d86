// A decoded frame as a player shows it, in grey or BGR: upright, and with square pixels.
#pragma once

#include "adapters/libav.h"
#include "io/images/orientation.h"

namespace freckle::io {

struct Presentation {
  Orientation orientation;  // From the matrix that a phone writes instead of turning its pixels.
  double pixel_aspect = 1;  // Once upright.
};

Presentation presentation_of(AVFrame& frame, AVStream& stream);

class PictureConverter {
 public:
  explicit PictureConverter(PixelFormat format) : format_(format) {}

  // Valid until the next call, and while `frame` is. Plain 8-bit luma is not copied.
  ImageView convert(const AVFrame& frame, const Presentation& presentation);

 private:
  PixelFormat format_;
  Scaler scaler_;
  ImageBuffer upright_;
  ImageBuffer stretched_;
};

}  // namespace freckle::io
