#include "app/bench/timings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace freckle::app {

double Series::mean() const {
  return std::accumulate(microseconds.begin(), microseconds.end(), 0.0) /
         static_cast<double>(microseconds.size());
}

double Series::percentile(double share) const {
  std::vector<double> sorted = microseconds;
  std::ranges::sort(sorted);
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size())));
  return sorted[std::max<std::size_t>(rank, 1) - 1];
}

void Timings::add_step(std::string_view name, double seconds) {
  auto step = std::ranges::find(steps, name, &Series::name);
  if (step == steps.end()) step = steps.insert(step, {std::string(name)});
  step->microseconds.push_back(1e6 * seconds);
}

}  // namespace freckle::app
