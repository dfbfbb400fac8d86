// Turns the caller's timestamps, whatever they are, into sane intervals between frames.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace freckle {

class FrameClock {
 public:
  // Seconds since the last frame.
  float advance(double time) {
    const double elapsed = time - std::exchange(last_time_, time);
    // A time that repeats, runs backwards or is not a number says nothing about the rate.
    if (!std::isfinite(elapsed) || elapsed <= 0) return usual_interval_;
    const auto interval = static_cast<float>(std::clamp(elapsed, kShortest, kLongest));
    if (interval < kPause) usual_interval_ = interval;
    return interval;
  }

  // After an interval this long, a face's old motion says nothing about its new place.
  static constexpr float kPause = 0.3F;

 private:
  static constexpr double kShortest = 0.001;
  static constexpr double kLongest = 60;

  double last_time_ = std::numeric_limits<double>::quiet_NaN();
  float usual_interval_ = 1.0F / 30;
};

}  // namespace freckle
