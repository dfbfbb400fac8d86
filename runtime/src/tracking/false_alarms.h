// The latest proposals that were no face. A frame has time to try only a few, so a still scene's
// false ones must take turns, or they could hide a true one for ever.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "freckle/finder.h"

namespace freckle {

class FalseAlarms {
 public:
  void add(const Proposal& proposal);
  [[nodiscard]] bool knows(const Proposal& proposal) const {
    return age_of(proposal) < kRemembered;
  }

  // Takes the first of `proposals` that is no known false alarm, or else the one that has waited
  // longest. There must be one.
  Proposal take_next(std::vector<Proposal>& proposals) const;

 private:
  static constexpr std::size_t kRemembered = 64;

  // How many other alarms there have been since this one: kRemembered if it is not known.
  [[nodiscard]] std::size_t age_of(const Proposal& proposal) const;

  std::array<Proposal, kRemembered> alarms_{};
  std::size_t count_ = 0;
};

}  // namespace freckle
