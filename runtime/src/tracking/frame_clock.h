// Turns the caller's timestamps, whatever they are, into a time that advances sanely.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "freckle/error.h"

namespace freckle {

class FrameClock {
 public:
  // Seconds since the first frame. `is_smooth` says that the last frame showed a face much as the
  // one before did. Throws Error once the timestamps are plainly milliseconds.
  double advance(double timestamp, bool is_smooth) {
    const double elapsed = timestamp - std::exchange(last_timestamp_, timestamp);
    // A time that repeats, runs backwards or is not a number says nothing about the rate.
    if (!std::isfinite(elapsed) || elapsed <= 0) return time_ += usual_interval_;
    check_unit(elapsed, is_smooth);
    const double interval = std::clamp(elapsed, kShortest, kLongest);
    if (interval < kPause) usual_interval_ = interval;
    return time_ += interval;
  }

  // After an interval this long, a face's old motion says nothing about its new place.
  static constexpr float kPause = 0.3F;

 private:
  static constexpr double kShortest = 0.001;
  static constexpr double kLongest = 60;

  // A time-lapse has long intervals too. But they are seldom a camera's in milliseconds, and its
  // people do not hold their pose from one frame to the next.
  void check_unit(double elapsed, bool is_smooth) {
    constexpr int kEnoughFrames = 10;
    constexpr std::array<double, 6> kCameraRates = {15, 24, 25, 30, 60, 120};
    const auto fits = [&](double rate) { return std::abs(elapsed * rate / 1000 - 1) < 0.06; };
    const bool is_suspect = is_smooth && std::ranges::any_of(kCameraRates, fits);
    suspicion_ = std::clamp(suspicion_ + (is_suspect ? 1 : -1), 0, kEnoughFrames);
    if (suspicion_ == kEnoughFrames) {
      throw Error(
          "the frames' times look like milliseconds, but must be seconds: divide them by 1000");
    }
  }

  double last_timestamp_ = std::numeric_limits<double>::quiet_NaN();
  double usual_interval_ = 1.0 / 30;
  double time_ = 0;
  int suspicion_ = 0;
};

}  // namespace freckle
