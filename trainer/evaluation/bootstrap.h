// How far a mean over a set of faces could be from the mean over all faces like them.
#pragma once

#include <limits>
#include <span>
#include <string>

namespace freckle::train {

// A figure with its 95% interval. NaN where there was nothing to measure.
struct Estimate {
  double value = std::numeric_limits<double>::quiet_NaN();
  double low = value;
  double high = value;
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

// A yes or no, so that the mean is the percentage of yeses.
inline Tally vote(bool yes) { return {yes ? 100.0 : 0.0, 1}; }

// The sum of sums over the sum of counts, with a percentile interval from 1000 seeded resamples.
Estimate bootstrap_mean(std::span<const Tally> tallies);

// Such as "1.53 (1.45 to 1.62)", or "-" for NaN.
std::string to_text(const Estimate& estimate, int decimals);

}  // namespace freckle::train
