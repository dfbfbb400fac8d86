#include "io/images/formats/formats.h"

namespace freckle::io {

DecodedImage decode_other_format(const EncodedImage& image) {
  switch (image.format.decoder) {
    case Decoder::kPng:
      return decode_png(image);
    case Decoder::kWebp:
      return decode_webp(image);
    case Decoder::kTiff:
      return decode_tiff(image);
    case Decoder::kHeif:
      return decode_heif(image);
    default:
      return decode_with_ffmpeg(image);
  }
}

}  // namespace freckle::io
