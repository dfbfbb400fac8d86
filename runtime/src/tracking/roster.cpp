#include "tracking/roster.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace freckle {
namespace {

constexpr int kTrialFrames = 5;
constexpr float kMemorySeconds = 3;
constexpr std::size_t kTracksPerFace = 2;  // One seen and one hidden.

// How far a hidden face may come back from where it was, in half-widths.
constexpr float kReach = 1.5F;
constexpr float kReachPerSecond = 2;
constexpr float kCoastingSeconds = 0.5F;     // For which it may have kept its speed.
constexpr float kHalfWidthsPerDoubling = 2;  // What a change of size counts as.

float reach_of(const Track& track) {
  return kReach + kReachPerSecond * std::min(track.unseen_seconds(), kMemorySeconds) +
         track.speed() * std::min(track.unseen_seconds(), kCoastingSeconds);
}

float distance(const Placement& a, const Placement& b) {
  return length(a.centre - b.centre) / std::max(a.half_width(), b.half_width()) +
         kHalfWidthsPerDoubling * std::abs(std::log2(a.half_width() / b.half_width()));
}

// Unlike unseen_seconds(), this is zero for a seen track.
float time_hidden(const Track& track) { return track.seen() ? 0 : track.unseen_seconds(); }

}  // namespace

Roster::Roster(int max_faces) : max_faces_(max_faces) {
  tracks_.reserve(kTracksPerFace * max_faces);
}

void Roster::advance(float interval) {
  for (Track& track : tracks_) track.advance(interval);
  std::erase_if(tracks_, [](const Track& track) {
    return !track.seen_last_frame() && (track.id() == 0 || track.unseen_seconds() > kMemorySeconds);
  });
}

void Roster::lose_duplicates() {
  for (auto older = tracks_.begin(); older != tracks_.end(); ++older) {
    for (auto newer = older + 1; newer != tracks_.end(); ++newer) {
      if (older->seen() && newer->seen() && same_face(older->last().square, newer->last().square)) {
        (newer->confidence() > older->confidence() ? older : newer)->lose();
      }
    }
  }
}

void Roster::admit(const Sighting& sighting) {
  if (Track* seen = seen_at(sighting.square)) {
    if (seen->in_doubt() && separation(sighting.square, seen->last().square) > kSamePose) {
      *seen = Track(seen->id(), sighting);
      lose_duplicates();
    }
    return;
  }
  if (room() == 0) return;
  if (Track* hidden = nearest_hidden(sighting.square)) {
    hidden->see(sighting);
    return;
  }
  if (tracks_.size() == kTracksPerFace * max_faces_) {
    tracks_.erase(std::ranges::max_element(tracks_, {}, time_hidden));
  }
  tracks_.emplace_back(0, sighting);
}

void Roster::judge_trials() {
  for (Track& track : tracks_) {
    if (track.id() != 0 || !track.seen()) continue;
    if (track.in_doubt()) {
      track.lose();
    } else if (track.last().score() >= kCertainScore || track.frames_in_a_row() >= kTrialFrames) {
      last_id_ = last_id_ % std::numeric_limits<int>::max() + 1;
      track.name(last_id_);
    }
  }
}

Track* Roster::seen_at(const Placement& square) {
  for (Track& track : tracks_) {
    if (track.seen() && same_face(track.last().square, square)) return &track;
  }
  return nullptr;
}

int Roster::room() const {
  return max_faces_ - static_cast<int>(std::ranges::count_if(tracks_, &Track::seen));
}

Track* Roster::nearest_hidden(const Placement& square) {
  Track* nearest = nullptr;
  float least = std::numeric_limits<float>::max();
  for (Track& track : tracks_) {
    if (track.seen()) continue;
    const float away = distance(track.last().square, square);
    if (away < std::min(least, reach_of(track))) {
      nearest = &track;
      least = away;
    }
  }
  return nearest;
}

}  // namespace freckle
