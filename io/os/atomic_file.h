// Saving a file so that a crash, kill -9 or a full disk leaves the last good one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

namespace freckle::io {

// Creates the file's folder if need be. Throws Error, having changed nothing, if it cannot write.
void write_atomically(const std::filesystem::path& file, std::span<const std::byte> bytes);

inline void write_atomically(const std::filesystem::path& file, std::string_view text) {
  write_atomically(file, std::as_bytes(std::span(text)));
}

}  // namespace freckle::io
