// The clock that cameras stamp their frames with.
#pragma once

#include <chrono>

namespace freckle::io {

inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace freckle::io
