// The images that `predict` was given by name or by folder, and where their pictures go.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace freckle::app {

// A folder gives the images in it and its subfolders, sorted by name. Hidden ones are left out.
std::vector<std::string> list_images(const std::vector<std::string>& names);

// For each image, its path below the deepest folder that holds all of `names`, so that images of
// one name stay apart. A picture is a JPEG unless its image is a PNG.
std::vector<std::filesystem::path> picture_names(const std::vector<std::string>& names,
                                                 const std::vector<std::string>& images);

}  // namespace freckle::app
