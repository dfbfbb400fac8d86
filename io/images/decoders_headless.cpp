#include "io/images/decoders.h"

namespace freckle::io {

DecodedImage decode_other_format(const EncodedImage& image) {
  throw Error("it is " + std::string(image.format.name) +
              ", and the headless build reads only JPEG; convert it, or use the full build");
}

}  // namespace freckle::io
