// How a file of results names the images that it describes.
#pragma once

#include <filesystem>
#include <string>

namespace freckle::app {

// The way to `image` from the folder of the file `results`. Both start from the current folder.
std::string path_from(const std::filesystem::path& results, const std::filesystem::path& image);

// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(const std::string& name);

}  // namespace freckle::app
