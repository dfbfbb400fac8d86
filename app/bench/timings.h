// The times that each step took, frame by frame, and their statistics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace freckle::app {

struct Series {
  std::string name;
  std::vector<double> microseconds;  // One for each frame in which the step ran.

  [[nodiscard]] double mean() const;

  // By nearest rank, so it is always a time that was measured. `share` is from 0 to 1.
  [[nodiscard]] double percentile(double share) const;
};

// Whole library calls, and the steps inside and around them in the order first seen.
struct Timings {
  Series frame{"frame"};  // All, with or without a face.
  Series tracked_frame{"tracked frame"};
  Series search_frame{"search frame"};
  Series capture_to_result{"capture to result"};
  std::vector<Series> steps;

  void add_step(std::string_view name, double seconds);
};

}  // namespace freckle::app
