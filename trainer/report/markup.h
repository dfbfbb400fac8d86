// Putting text and bytes into HTML or SVG.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace freckle::train {

// Rows of cells. The first row is the header.
using Table = std::vector<std::vector<std::string>>;

// Stays text in an element or a quoted attribute.
std::string escaped(std::string_view text);

std::string base64(std::span<const std::byte> bytes);

}  // namespace freckle::train
