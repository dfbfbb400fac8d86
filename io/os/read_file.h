// Reading a whole file into memory.
#pragma once

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "freckle/error.h"

namespace freckle::io {

// Room for `size` bytes, as a string or a vector of bytes. Throws Error above the limit.
template <class Bytes>
Bytes buffer_for(std::uintmax_t size, std::uintmax_t most_gibibytes) {
  if (size > most_gibibytes << 30) {
    throw Error("the file is above the limit of " + std::to_string(most_gibibytes) + " GiB");
  }
  return Bytes(size, 0);
}

// Throws Error with the cause alone, for the caller to say what the file was wanted for.
template <class Bytes>
Bytes read_file(const std::filesystem::path& path, std::uintmax_t most_gibibytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(error.message());
  auto bytes = buffer_for<Bytes>(size, most_gibibytes);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw Error(std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace freckle::io
