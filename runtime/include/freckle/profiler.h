// A hook for timing the steps inside a call. The runtime itself never reads a clock.
#pragma once

#include <string_view>

namespace freckle {

class Profiler {
 public:
  virtual ~Profiler() = default;

  // All the time since the last call went to `step`: "search", "crop", a stage's name, "smoothing"
  // or "pose". A step can occur several times in a frame.
  virtual void finished(std::string_view step) = 0;
};

}  // namespace freckle
