// Tells an image's format from its first bytes, since files are often misnamed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace freckle::io {

enum class Decoder { kJpeg, kPng, kWebp, kTiff, kHeif, kFfmpeg, kNone };

struct FileFormat {
  std::string_view name;
  std::string_view signature;  // A question mark stands for any byte.
  Decoder decoder = Decoder::kNone;
  const char* ffmpeg_codec = nullptr;
};

std::optional<FileFormat> identify_format(std::span<const std::uint8_t> bytes);

}  // namespace freckle::io
