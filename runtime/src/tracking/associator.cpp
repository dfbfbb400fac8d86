#include "tracking/associator.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "separation.h"

namespace freckle {
namespace {

constexpr float kMemorySeconds = 3;
constexpr std::size_t kTracksPerFace = 2;  // One seen and one hidden.

}  // namespace

Associator::Associator(int max_faces) : max_faces_(max_faces) {
  tracks_.reserve(kTracksPerFace * max_faces);
}

void Associator::forget_absent(double time) {
  std::erase_if(tracks_, [&](const Track& track) {
    return !track.is_seen() && time - track.last().time > kMemorySeconds;
  });
}

void Associator::lose_duplicates() {
  for (auto older = tracks_.begin(); older != tracks_.end(); ++older) {
    for (auto newer = older + 1; newer != tracks_.end(); ++newer) {
      if (older->is_seen() && newer->is_seen() &&
          same_face(older->last().square, newer->last().square)) {
        (newer->last().first.doubt < older->last().first.doubt ? older : newer)->lose();
      }
    }
  }
}

void Associator::admit(const Sighting& sighting) {
  if (Track* seen = seen_at(sighting.square)) {
    if (sighting.first.doubt < seen->last().first.doubt &&
        separation(sighting.square, seen->last().square) > kSamePose) {
      seen->see(sighting);
      lose_duplicates();
    }
    return;
  }
  if (!has_room()) return;
  if (Track* hidden = nearest_hidden(sighting)) return hidden->see(sighting);
  if (tracks_.size() == kTracksPerFace * max_faces_) {
    tracks_.erase(std::ranges::min_element(tracks_, {}, [](const Track& track) {
      return std::pair(track.is_seen(), track.last().time);
    }));
  }
  last_id_ = last_id_ % std::numeric_limits<int>::max() + 1;
  tracks_.emplace_back(last_id_, sighting);
}

Track* Associator::seen_at(const Placement& square) {
  for (Track& track : tracks_) {
    if (track.is_seen() && same_face(track.last().square, square)) return &track;
  }
  return nullptr;
}

int Associator::seen_count() const {
  return static_cast<int>(std::ranges::count_if(tracks_, &Track::is_seen));
}

Track* Associator::nearest_hidden(const Sighting& sighting) {
  Track* nearest = nullptr;
  float least = std::numeric_limits<float>::max();
  for (Track& track : tracks_) {
    const float away = separation(track.last().square, sighting.square);
    if (!track.is_seen() && away < std::min(least, track.reach(sighting.time)) &&
        track.resembles(sighting)) {
      nearest = &track;
      least = away;
    }
  }
  return nearest;
}

}  // namespace freckle
