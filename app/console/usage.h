// Telling users what is amiss in their command line.
#pragma once

#include <initializer_list>
#include <set>
#include <string>

#include "app/console/messages.h"
#include "freckle/error.h"

namespace freckle::app {

// The program ends with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Runs `check`, and lays its Error at the door of `option`.
template <class Check>
void check_option(const std::string& option, Check check) {
  try {
    check();
  } catch (const Error& error) {
    throw UsageError(option + ": " + error.what());
  }
}

// The options that the user typed, by their long names.
struct GivenOptions {
  std::set<std::string> names;

  // The command goes on, since a script may give every source the same options.
  void say_unused(std::initializer_list<std::string> options, const std::string& where) const {
    for (std::string option : options) {
      if (names.contains(option)) say(option.append(" has no effect ").append(where));
    }
  }
};

}  // namespace freckle::app
