// Getting the text out of a file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "trainer/data/place.h"

namespace freckle::train {

// A file's contents. For a .zip file, those of the one CSV file in it.
std::string read_text(const std::filesystem::path& file);

// Drops a byte-order mark. Throws Error for UTF-16 and for binary data.
std::string_view plain_text(std::string_view bytes, std::string_view file);

// In lower case, without the dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace freckle::train
