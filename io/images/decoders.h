// The decoders behind read_image(). Each checks the size in the header before it takes memory for
// pixels. The headless build has only JPEG's.
#pragma once

#include <filesystem>
#include <string>

#include "io/images/file_format.h"
#include "io/images/orientation.h"

namespace freckle::io {

struct EncodedImage {
  std::filesystem::path path;
  std::span<const std::uint8_t> bytes;
  FileFormat format;
  PixelFormat wanted;  // Grey or BGR.

  [[noreturn]] void fail() const {
    throw Error("the " + std::string(format.name) + " is cut short or damaged; copy it again");
  }
};

struct DecodedImage {
  ImageBuffer pixels;
  Orientation orientation;  // Not applied yet.
};

// Any format that has a decoder, but JPEG.
DecodedImage decode_other_format(const EncodedImage& image);

}  // namespace freckle::io
