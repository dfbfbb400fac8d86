#include "io/images/file_format.h"

#include <algorithm>
#include <array>

namespace freckle::io {
namespace {

using namespace std::string_view_literals;

// The first match counts. Those without a decoder are here so that a refusal can name them.
constexpr auto kFormats = std::to_array<FileFormat>({
    {"JPEG", "\xFF\xD8", Decoder::kJpeg},
    {"PNG", "\x89PNG", Decoder::kPng},
    {"WebP", "RIFF????WEBP", Decoder::kWebp},
    {"camera raw", "II*\0????CR"sv},
    {"TIFF", "II*\0"sv, Decoder::kTiff},
    {"TIFF", "MM\0*"sv, Decoder::kTiff},
    {"TIFF", "II+\0"sv, Decoder::kTiff},
    {"TIFF", "MM\0+"sv, Decoder::kTiff},
    {"AVIF", "????ftypavi", Decoder::kHeif},
    {"HEIC", "????ftyphe", Decoder::kHeif},
    {"HEIF", "????ftypmif", Decoder::kHeif},
    {"HEIF", "????ftypmsf", Decoder::kHeif},
    {"GIF", "GIF8", Decoder::kFfmpeg, "gif"},
    {"BMP", "BM??????????\0\0?\0\0\0"sv, Decoder::kFfmpeg, "bmp"},
    {"PBM", "P1", Decoder::kFfmpeg, "pbm"},
    {"PGM", "P2", Decoder::kFfmpeg, "pgm"},
    {"PPM", "P3", Decoder::kFfmpeg, "ppm"},
    {"PBM", "P4", Decoder::kFfmpeg, "pbm"},
    {"PGM", "P5", Decoder::kFfmpeg, "pgm"},
    {"PPM", "P6", Decoder::kFfmpeg, "ppm"},
    {"PAM", "P7", Decoder::kFfmpeg, "pam"},
    {"JPEG 2000", "????jP  ", Decoder::kFfmpeg, "jpeg2000"},
    {"JPEG XL", "\xFF\x0A"},
    {"JPEG XL", "????JXL "},
    {"OpenEXR", "v/1\x01"},
    {"Photoshop", "8BPS"},
    {"PDF", "%PDF"},
    {"SVG", "<svg"},
    {"SVG or XML", "<?xml"},
    {"camera raw", "????ftypcrx"},
    {"video", "????ftyp"},
    {"video", "RIFF????AVI "},
    {"video", "\x1A\x45\xDF\xA3"},
});

}  // namespace

std::optional<FileFormat> identify_format(std::span<const std::uint8_t> bytes) {
  const auto fits = [](char wanted, std::uint8_t byte) {
    return wanted == '?' || static_cast<std::uint8_t>(wanted) == byte;
  };
  for (const FileFormat& format : kFormats) {
    const std::size_t length = std::min(bytes.size(), format.signature.size());
    if (std::ranges::equal(format.signature, bytes.first(length), fits)) return format;
  }
  return std::nullopt;
}

}  // namespace freckle::io
