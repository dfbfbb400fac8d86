// Who is who: gives each face one track, and gives a face that returns its old id.
#pragma once

#include <span>
#include <vector>

#include "tracking/track.h"

namespace freckle {

// Allocates only when it is built.
class Roster {
 public:
  explicit Roster(int max_faces);

  // Starts a frame, and forgets the faces that have been away for long.
  void advance(float interval);

  // Wherever two tracks have come to one face, the less confident is lost.
  void lose_duplicates();

  // Gives a sure face its old track, or a new one if there is room. A doubtful track that has this
  // face in another pose was stuck, and starts afresh.
  void admit(const Sighting& sighting);

  // Ends a frame. A new face gets its id once it is certain, or has been sure for several frames in
  // a row, as a chance pattern seldom is. One that falls into doubt before then is lost.
  void judge_trials();

  // The track that this frame has seen on the face in `square`, or null.
  [[nodiscard]] Track* seen_at(const Placement& square);

  // How many more faces this frame may have.
  [[nodiscard]] int room() const;

  // Oldest first, with those that are hidden or on trial.
  [[nodiscard]] std::span<Track> tracks() { return tracks_; }

  // Ids are not used again.
  void clear() { tracks_.clear(); }

 private:
  Track* nearest_hidden(const Placement& square);

  int max_faces_;
  int last_id_ = 0;
  std::vector<Track> tracks_;
};

}  // namespace freckle
