// Errors that say where in a user's file the fault lies.
#pragma once

#include <string>
#include <string_view>

namespace freckle::train {

// A line of a file, or the whole file if `line` is 0.
struct Place {
  std::string_view file;
  int line = 0;

  // Such as "faces.csv, line 3".
  [[nodiscard]] std::string text() const;

  // Throws Error.
  [[noreturn]] void fail(std::string_view cause) const;
};

// In quotes, shortened and without control characters, for a message.
std::string cited(std::string_view text);

}  // namespace freckle::train
