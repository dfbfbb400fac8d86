// Plays a file at its own speed.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "io/os/clock.h"

namespace freckle::app {

class Pacer {
 public:
  // Sleeps until the frame of `time` seconds is due.
  void wait_until(double time) {
    const double now = io::steady_seconds();
    const double early = start_ ? *start_ + time - now : 0;
    // After a pause, or a jump in the video's time, go on from here: neither race nor freeze.
    const double wait = std::clamp(early, 0.0, kLongestWait);
    if (!start_ || early < -kLongestDelay || early > kLongestWait) start_ = now + wait - time;
    std::this_thread::sleep_for(std::chrono::duration<double>(wait));
  }

 private:
  static constexpr double kLongestWait = 1;
  static constexpr double kLongestDelay = 0.1;

  std::optional<double> start_;
};

}  // namespace freckle::app
