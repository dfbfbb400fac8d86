// The full build's decoders, one for each library.
#pragma once

#include "io/images/decoders.h"

namespace freckle::io {

DecodedImage decode_png(const EncodedImage& image);
DecodedImage decode_webp(const EncodedImage& image);
DecodedImage decode_tiff(const EncodedImage& image);
DecodedImage decode_heif(const EncodedImage& image);
DecodedImage decode_with_ffmpeg(const EncodedImage& image);

}  // namespace freckle::io
