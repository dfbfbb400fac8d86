// The orientation that a camera notes in a photograph, instead of turning its pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "io/images/orientation.h"

namespace freckle::io {

// For the values 1 to 8, which are TIFF's too. Any other is upright.
Orientation orientation_of_exif_code(int code);

// `block` may start with JPEG's "Exif" tag or lack it. Empty if it holds no orientation.
std::optional<Orientation> exif_orientation(std::span<const std::uint8_t> block);

}  // namespace freckle::io
