#include "freckle/image.h"

#include <string>

#include "freckle/error.h"

namespace freckle {

void check_image(const ImageView& image) {
  const auto size = [&] {
    return std::to_string(image.width) + "x" + std::to_string(image.height);
  };
  if (image.data == nullptr || image.width <= 0 || image.height <= 0) {
    throw Error("the image is empty");
  }
  if (image.width > kMaxImageSide || image.height > kMaxImageSide) {
    throw Error("the image is " + size() + ", above the limit of " + std::to_string(kMaxImageSide) +
                " pixels a side");
  }
  if (image.stride < std::ptrdiff_t{image.width} * bytes_per_pixel(image.format)) {
    throw Error("a stride of " + std::to_string(image.stride) + " bytes is too short for a " +
                size() + " image in this pixel format");
  }
}

}  // namespace freckle
