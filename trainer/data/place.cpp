#include "trainer/data/place.h"

#include <cctype>

#include "freckle/error.h"

namespace freckle::train {

std::string Place::text() const {
  return std::string(file) + (line > 0 ? ", line " + std::to_string(line) : "");
}

void Place::fail(std::string_view cause) const { throw Error(text() + ": " + std::string(cause)); }

std::string cited(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown = "\"";
  for (const unsigned char c : text.substr(0, kLongest)) {
    shown += std::iscntrl(c) != 0 ? '?' : static_cast<char>(c);
  }
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace freckle::train
