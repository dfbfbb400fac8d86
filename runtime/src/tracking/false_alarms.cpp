#include "tracking/false_alarms.h"

#include <algorithm>

#include "tracking/motion.h"
#include "tracking/track.h"

namespace freckle {
namespace {

// A face that comes into clear view is new, even where it failed while it was half hidden.
bool repeats(const Proposal& proposal, const Proposal& alarm) {
  return 2 * (1 - proposal.score) >= 1 - alarm.score &&
         separation(proposal.square, alarm.square) < kSamePose;
}

}  // namespace

void FalseAlarms::add(const Proposal& proposal) { alarms_[count_++ % kRemembered] = proposal; }

Proposal FalseAlarms::take_next(std::vector<Proposal>& proposals) const {
  auto oldest = proposals.begin();
  std::size_t most = 0;
  for (auto it = proposals.begin(); it != proposals.end() && most < kRemembered; ++it) {
    if (const std::size_t age = age_of(*it); age > most) {
      oldest = it;
      most = age;
    }
  }
  const Proposal next = *oldest;
  proposals.erase(oldest);
  return next;
}

std::size_t FalseAlarms::age_of(const Proposal& proposal) const {
  for (std::size_t age = 0; age < std::min(count_, kRemembered); ++age) {
    if (repeats(proposal, alarms_[(count_ - 1 - age) % kRemembered])) return age;
  }
  return kRemembered;
}

}  // namespace freckle
