// How every source waits: in short steps, so that a stop request or a silent device is noticed.
#pragma once

#include <chrono>
#include <limits>

#include "io/os/clock.h"
#include "io/sources/source.h"

namespace freckle::io {

inline constexpr std::chrono::milliseconds kWaitStep{100};

// A camera that is silent for this long is lost. It allows for starting up and for long exposures.
inline double silence_limit(double frame_rate) { return 8 + 3 / frame_rate; }

// Repeats `ready`, which may block for kWaitStep, until it is true. Returns false at a stop
// request, and throws Unavailable after `limit` seconds.
template <class Ready>
bool wait_until(const SourceOptions& options, Ready ready,
                double limit = std::numeric_limits<double>::infinity()) {
  const double start = steady_seconds();
  while (!options.stop_requested()) {
    if (ready()) return true;
    if (steady_seconds() - start > limit) {
      throw Unavailable("it sends no frames; check its cable, or try another size");
    }
    options.on_idle();
  }
  return false;
}

}  // namespace freckle::io
