// The part of read_image() that differs between the full and the headless build.
#pragma once

#include <cstdint>
#include <span>

#include "freckle/image.h"

namespace freckle::io {

// Any image but a JPEG.
GreyImage decode_other_format(std::span<const std::uint8_t> bytes);

}  // namespace freckle::io
