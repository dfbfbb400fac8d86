// The one exception that freckle throws for bad input.
#pragma once

#include <stdexcept>

namespace freckle {

// Its message names the file, the cause and, where there is one, the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace freckle
