#include "tracking/scout.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace freckle {
namespace {

// How many proposals may fail before a frame's search ends.
constexpr int kFailuresInChore = 1;
constexpr int kFailuresInFrame = 8;

// Which of a slice's new proposals are tried at once. The others wait for the schedule's check.
struct Effort {
  float leniency;
  float least_score;  // At a second look.
  int most_weak_looks;
  int most_failures;
};
constexpr Effort kGenerous{1.7F, 0.35F, 12, 4};
constexpr Effort kThrifty{0, 0.75F, 1, kFailuresInChore};

// In a calm scene a new proposal is rare, and worth a slow frame. In a busy one they never end. So
// each slow frame that finds nothing runs up a debt, in frames, and only a small debt is generous.
constexpr int kDebtOfAFailure = 900;
constexpr int kMostGenerousDebt = 4 * kDebtOfAFailure;

constexpr int kSpareFaces = 4;  // Confirmed beyond max_faces, to choose the nearest among.
constexpr std::size_t kUsualMostProposals = 256;

}  // namespace

Scout::Scout(const TrackerOptions& options, std::unique_ptr<Finder> finder, Spotter& spotter,
             Roster& roster)
    : options_(options), finder_(std::move(finder)), spotter_(spotter), roster_(roster) {
  proposals_.reserve(kUsualMostProposals);
  waiting_.reserve(kUsualMostProposals);
  newcomers_.reserve(options.max_faces + kSpareFaces);
}

void Scout::look_for_a_hidden_face(const ImageView& frame) {
  const std::span<Track> tracks = roster_.tracks();
  for (std::size_t tried = 0; tried < tracks.size() && roster_.room() > 0; ++tried) {
    const Track& track = tracks[++hidden_turn_ % tracks.size()];
    if (track.seen() || track.seen_last_frame() || claimed(track.last().square)) continue;
    if (enlist(frame, track.last().square)) admit_newcomers(frame);
    return;
  }
}

void Scout::search(const ImageView& frame, const Schedule& schedule) {
  const auto shorter_side = static_cast<float>(std::min(frame.width, frame.height));
  const float min_width = std::max(options_.min_face_size * shorter_side, kNarrowestFace);
  const bool is_worth_it =
      roster_.room() > 0 || std::ranges::any_of(roster_.tracks(), &Track::in_doubt);
  const std::optional<int> slice = schedule.slice();
  if (roster_.room() == options_.max_faces) {
    propose(frame, {min_width});
    try_out(frame, proposals_, kFailuresInFrame);
  } else if (is_worth_it && slice) {
    search_slice(frame, min_width, *slice);
  } else if (is_worth_it && schedule.is_check()) {
    std::ranges::sort(waiting_, std::greater{}, &Proposal::score);
    try_out(frame, waiting_, kFailuresInChore);
  }
  if (!slice) waiting_.clear();
  if (debt_ > 0) --debt_;
}

void Scout::reset() {
  debt_ = 0;
  hidden_turn_ = 0;
  false_alarms_ = {};
  waiting_.clear();
}

void Scout::propose(const ImageView& frame, const Search& where) {
  finder_->find(frame, where, proposals_);
  if (profiler_ != nullptr) profiler_->finished("search");
}

void Scout::search_slice(const ImageView& frame, float min_width, int slice) {
  const bool is_generous = debt_ <= kMostGenerousDebt;
  const Effort& effort = is_generous ? kGenerous : kThrifty;
  propose(frame, {min_width, slice, Schedule::kSlices, Detail::kCoarse, effort.leniency});
  int weak_looks = 0;
  std::erase_if(proposals_, [&](const Proposal& proposal) {
    if (claimed(proposal.square)) return true;
    if (weak_looks < effort.most_weak_looks && !false_alarms_.knows(proposal)) {
      if (finder_->look_again(frame, proposal) >= effort.least_score) return false;
      ++weak_looks;
    }
    if (waiting_.size() < kUsualMostProposals) waiting_.push_back(proposal);
    return true;
  });
  const int failures = try_out(frame, proposals_, effort.most_failures);
  if (is_generous && failures > 0) debt_ += kDebtOfAFailure;
}

int Scout::try_out(const ImageView& frame, std::vector<Proposal>& untried, int most_failures) {
  int failures = 0;
  while (!untried.empty() && failures < most_failures) {
    const Proposal proposal = false_alarms_.take_next(untried);
    if (claimed(proposal.square) || enlist(frame, proposal.square)) continue;
    false_alarms_.add(proposal);
    ++failures;
  }
  admit_newcomers(frame);
  return failures;
}

bool Scout::enlist(const ImageView& frame, const Placement& square) {
  if (std::ssize(newcomers_) == options_.max_faces + kSpareFaces || claimed(square)) return false;
  const std::optional<Sighting> sighting = spotter_.confirm(frame, square);
  if (!sighting || claimed(sighting->square)) return false;
  newcomers_.push_back(*sighting);
  return true;
}

void Scout::admit_newcomers(const ImageView& frame) {
  // When there is no room for all, the nearest matter most.
  std::ranges::sort(newcomers_, std::greater{},
                    [](const Sighting& sighting) { return sighting.square.half_width(); });
  for (const Sighting& rough : newcomers_) {
    roster_.admit(spotter_.refine(frame, rough, rough.face.keypoints));
  }
  newcomers_.clear();
}

bool Scout::claimed(const Placement& square) {
  const Track* track = roster_.seen_at(square);
  return (track != nullptr && !track->in_doubt()) ||
         std::ranges::any_of(newcomers_, [&](const Sighting& newcomer) {
           return same_face(newcomer.square, square);
         });
}

}  // namespace freckle
