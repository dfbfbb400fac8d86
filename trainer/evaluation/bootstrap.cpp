#include "trainer/evaluation/bootstrap.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>
#include <vector>

namespace freckle::train {

Estimate bootstrap_mean(std::span<const Tally> tallies) {
  std::vector<Tally> measured;
  std::ranges::copy_if(tallies, std::back_inserter(measured),
                       [](const Tally& tally) { return tally.count > 0; });
  if (measured.empty()) return {};

  const auto mean_of = [&](auto pick) {
    Tally total;
    for (std::size_t i = 0; i < measured.size(); ++i) {
      const Tally& tally = measured[pick(i)];
      total.sum += tally.sum;
      total.count += tally.count;
    }
    return total.sum / total.count;
  };
  const double mean = mean_of([](std::size_t i) { return i; });
  if (!std::isfinite(mean) || std::ssize(measured) < kLeastForInterval) return {mean};

  // The standard fixes an engine's numbers but not a distribution's, so they are scaled here.
  std::mt19937 random(1);
  const auto any = [&](std::size_t) { return (std::uint64_t{random()} * measured.size()) >> 32; };
  constexpr int kResamples = 1000;
  constexpr int kTail = kResamples / 40;
  std::vector<double> means(kResamples);
  std::ranges::generate(means, [&] { return mean_of(any); });
  std::ranges::sort(means);
  return {mean, means[kTail], means[kResamples - 1 - kTail]};
}

Estimate percent_of(Tally votes) {
  if (votes.count == 0) return {};
  constexpr double kZ = 1.96;
  const double share = votes.sum / votes.count;
  const double pull = kZ * kZ / votes.count;
  const double centre = (share + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {100 * share, 100 * std::max(0.0, centre - reach), 100 * std::min(1.0, centre + reach)};
}

std::string to_text(const Estimate& estimate, int decimals) {
  if (std::isnan(estimate.value)) return "-";
  if (!estimate.has_interval()) return fmt::format("{:.{}f}", estimate.value, decimals);
  return fmt::format("{1:.{0}f} ({2:.{0}f} to {3:.{0}f})", decimals, estimate.value, estimate.low,
                     estimate.high);
}

}  // namespace freckle::train
