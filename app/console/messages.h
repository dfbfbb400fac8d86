// Words for the user. They go to standard error, because standard output carries data.
#pragma once

#include <cstdio>
#include <string>

namespace freckle::app {

inline void say(const std::string& message) {
  std::fputs(("freckle: " + message + "\n").c_str(), stderr);
}

}  // namespace freckle::app
