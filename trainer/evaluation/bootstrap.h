// How far a mean over a set of faces could be from the mean over all faces like them.
#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <string>

namespace freckle::train {

// Resampling fewer faces gives an interval that is far too narrow.
inline constexpr int kLeastForInterval = 10;

// A figure with its 95% interval. Each is NaN where there was too little to measure it.
struct Estimate {
  double value = std::numeric_limits<double>::quiet_NaN();
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = low;

  [[nodiscard]] bool has_interval() const { return !std::isnan(low); }
};

// One face's part in a mean. Its points err together, so they are resampled together.
struct Tally {
  double sum = 0;
  int count = 0;

  void add(double value) {
    sum += value;
    ++count;
  }
};

// The sum of sums over the sum of counts, with a percentile interval from 1000 seeded resamples.
Estimate bootstrap_mean(std::span<const Tally> tallies);

// The percentage of yeses in a tally of ones and zeros, with Wilson's interval, which has a width
// even when all agree.
Estimate percent_of(Tally votes);

// Such as "1.53 (1.45 to 1.62)", "1.53", or "-" for NaN.
std::string to_text(const Estimate& estimate, int decimals);

}  // namespace freckle::train
