// Who is who: gives each face one track, and gives a face that returns its old id.
#pragma once

#include <span>
#include <vector>

#include "tracking/track.h"

namespace freckle {

// Squares whose separation is less than this show a face in the same pose.
inline constexpr float kSamePose = 0.35F;

// Allocates only when it is built.
class Associator {
 public:
  explicit Associator(int max_faces);

  // Forgets the faces that have been hidden for long.
  void forget_absent(double time);

  // Wherever two tracks have come to one face, the one that has it less surely is lost.
  void lose_duplicates();

  // Gives a face its old track, or a new one if there is room. A track that has this face in a more
  // doubtful pose was stuck, and is corrected.
  void admit(const Sighting& sighting);

  // The seen track on the face in `square`, or null.
  [[nodiscard]] Track* seen_at(const Placement& square);

  [[nodiscard]] int seen_count() const;
  [[nodiscard]] bool has_room() const { return seen_count() < max_faces_; }

  // By rising id, with those that are hidden.
  [[nodiscard]] std::span<Track> tracks() { return tracks_; }

  // Ids are not used again.
  void clear() { tracks_.clear(); }

 private:
  Track* nearest_hidden(const Sighting& sighting);

  int max_faces_;
  int last_id_ = 0;
  std::vector<Track> tracks_;
};

}  // namespace freckle
