// For tests of what an error says.
#pragma once

#include <string>

#include "freckle/error.h"

namespace freckle {

// The message of the Error that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace freckle
