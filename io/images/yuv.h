// YUV frames in any layout. Tracking reads their luma in place; only a display needs the rest.
#pragma once

#include <cstddef>
#include <cstdint>

#include "io/images/image_buffer.h"

namespace freckle::io {

// One chroma sample covers this power of two of pixels each way.
struct Subsampling {
  int across = 1;
  int down = 1;
};

struct YuvView {
  ImageView luma;
  const std::uint8_t* u = nullptr;  // Null for a grey frame.
  const std::uint8_t* v = nullptr;
  std::ptrdiff_t chroma_stride = 0;
  int chroma_step = 1;  // Bytes from one sample of U or V to the next.
  Subsampling subsampling;
  bool full_range = false;  // Luma from 0 to 255, not from 16 to 235.
};

// The bytes in one of the two chroma planes that follow a luma plane.
std::size_t chroma_plane_size(std::ptrdiff_t luma_stride, int height, Subsampling subsampling = {});

// A frame whose U plane follows its luma, and whose V plane follows that.
YuvView planar_yuv(const ImageView& luma, Subsampling subsampling = {});

// With BT.601's colours, which are near enough to any other's for a preview.
ImageView to_bgr(const YuvView& frame, ImageBuffer& bgr);

}  // namespace freckle::io
