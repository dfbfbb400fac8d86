#include "trainer/report/verdict.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

namespace freckle::train {

std::string verdict_on(std::span<const Outcome> before, std::span<const Outcome> after,
                       const std::string& baseline) {
  std::vector<Tally> old_errors;
  std::vector<Tally> new_errors;
  std::vector<Tally> changes;
  int improved = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Shape& truth = after[i].truth.keypoints;
    if (!has_error_unit(truth)) continue;
    const Tally from = old_errors.emplace_back(errors_of(truth, before[i].prediction->keypoints));
    const Tally to = new_errors.emplace_back(errors_of(truth, after[i].prediction->keypoints));
    changes.push_back({to.sum - from.sum, to.count});
    if (to.sum < from.sum) ++improved;
  }
  if (changes.empty()) {
    return "Cannot tell: no held-out face has two labelled keypoints. Label more, or raise "
           "'holdout'.";
  }
  const Estimate change = bootstrap_mean(changes);
  const char* answer = !change.has_interval() ? "Too few faces to tell"
                       : change.high < 0      ? "Better"
                       : change.low > 0       ? "Worse"
                                              : "No clear change";
  const std::string text = fmt::format(
      "{}: the error is {:.2f}%, against {:.2f}% for {}, on the same {} held-out face{}. ", answer,
      bootstrap_mean(new_errors).value, bootstrap_mean(old_errors).value, baseline, changes.size(),
      changes.size() == 1 ? "" : "s");
  if (!change.has_interval()) {
    return text +
           fmt::format("It takes {} or more; label more, or raise 'holdout'.", kLeastForInterval);
  }
  return text + fmt::format(
                    "The change is {:+.2f} points (95% interval {:+.2f} to {:+.2f}), and {} of the "
                    "faces improved.",
                    change.value, change.low, change.high, improved);
}

}  // namespace freckle::train
