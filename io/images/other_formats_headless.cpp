#include "io/images/other_formats.h"

#include "freckle/error.h"

namespace freckle::io {

GreyImage decode_other_format(std::span<const std::uint8_t> /*bytes*/) {
  throw Error("not a JPEG, the only image format that the headless build reads; convert it");
}

}  // namespace freckle::io
