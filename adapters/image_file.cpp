#include "adapters/image_file.h"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "adapters/jpeg.h"
#include "adapters/other_formats.h"
#include "freckle/error.h"

namespace freckle::adapters {
namespace {

// The largest image that is allowed, as uncompressed 8-bit RGBA.
constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{4} * kMaxImageSide * kMaxImageSide;

std::vector<std::uint8_t> read_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(error.message());
  if (size == 0) throw Error("the file is empty");
  if (size > kMaxFileBytes) throw Error("the file is above the limit of 1 GiB for an image");

  std::vector<std::uint8_t> bytes(size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw Error(std::generic_category().message(errno));
  }
  return bytes;
}

GreyImage turn_upright(ImageBuffer stored, int orientation) {
  if (orientation == 1) return {stored.width, stored.height, std::move(stored.pixels)};

  // Each of EXIF's orientations reverses either axis or both, and from 5 on swaps them too.
  const bool reverse_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool reverse_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const std::uint8_t* first =
      stored.row(reverse_y ? stored.height - 1 : 0) + (reverse_x ? stored.width - 1 : 0);
  std::ptrdiff_t across = reverse_x ? -1 : 1;
  std::ptrdiff_t down = reverse_y ? -stored.stride() : stored.stride();
  GreyImage image{stored.width, stored.height, std::vector<std::uint8_t>(stored.pixels.size())};
  if (orientation >= 5) {
    std::swap(across, down);
    std::swap(image.width, image.height);
  }

  std::uint8_t* out = image.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) *out++ = first[y * down + x * across];
  }
  return image;
}

}  // namespace

GreyImage read_image(const std::filesystem::path& path) {
  try {
    const std::vector<std::uint8_t> bytes = read_bytes(path);
    if (!is_jpeg(bytes)) return decode_other_format(bytes);
    ImageBuffer stored;
    const int orientation = decode_jpeg(bytes, PixelFormat::kGrey, stored);
    return turn_upright(std::move(stored), orientation);
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace freckle::adapters
