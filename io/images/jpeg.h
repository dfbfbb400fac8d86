// JPEG in memory through libjpeg-turbo: photographs, a camera's MJPEG frames and the demo.
#pragma once

#include <cstdint>
#include <span>

#include "io/images/image_buffer.h"
#include "io/images/orientation.h"

namespace freckle::io {

// Decodes to kGrey, which skips the chroma, or to kBgr. Returns the EXIF orientation, without
// applying it. Throws Error for data that is cut short or damaged.
Orientation decode_jpeg(std::span<const std::uint8_t> bytes, PixelFormat format,
                        ImageBuffer& image);

}  // namespace freckle::io
