// A decoded frame as an upright view, in grey or BGR.
#pragma once

#include "adapters/libav.h"
#include "io/images/orientation.h"

namespace freckle::io {

// From the display matrix that a phone writes instead of turning its pixels.
io::Orientation orientation_of(const AVFrame& frame, const AVStream& stream);

class PictureConverter {
 public:
  explicit PictureConverter(PixelFormat format) : format_(format) {}

  // Valid until the next call, and while `frame` is. Upright 8-bit luma is not copied.
  ImageView convert(const AVFrame& frame, Orientation orientation);

 private:
  const AVFrame& converted(const AVFrame& frame);

  PixelFormat format_;
  AvOwner<SwsContext> scaler_;
  AvOwner<AVFrame> converted_{av_frame_alloc()};
  ImageBuffer upright_;
};

}  // namespace freckle::io
