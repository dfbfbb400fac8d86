#include "io/images/image_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "freckle/error.h"
#include "io/images/jpeg.h"
#include "io/images/other_formats.h"

namespace freckle::io {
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

}  // namespace

GreyImage read_image(const std::filesystem::path& path) {
  try {
    const std::vector<std::uint8_t> bytes = read_bytes(path);
    if (!is_jpeg(bytes)) return decode_other_format(bytes);
    ImageBuffer stored;
    ImageBuffer turned;
    const Orientation orientation = decode_jpeg(bytes, PixelFormat::kGrey, stored);
    turn_upright(stored.view(), orientation, turned);
    ImageBuffer& upright = turned.pixels.empty() ? stored : turned;
    return {upright.width, upright.height, std::move(upright.pixels)};
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

bool has_image_extension(const std::filesystem::path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".avif", ".gif",
       ".tif", ".tiff", ".bmp", ".pgm",  ".ppm", ".pbm",  ".pnm",  ".pam",  ".jp2", ".jxl"});
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return std::ranges::find(kExtensions, extension) != kExtensions.end();
}

}  // namespace freckle::io
