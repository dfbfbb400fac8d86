// Runs the model on one face in one frame, from what its track knew. It remembers nothing.
#pragma once

#include <optional>

#include "cascade.h"
#include "tracking/track.h"
#include "verifier.h"

namespace freckle {

// Faces narrower than this, in pixels, are neither sought nor followed.
inline constexpr float kNarrowestFace = 16;

class Follower {
 public:
  // `cascade` and `verifier` must outlive it.
  Follower(const Model& model, Cascade& cascade, Verifier& verifier);

  // Empty if the track's face has gone.
  std::optional<Sighting> follow(const Frame& frame, const Track& track);

  // A new face, from the first stage's estimate. Empty if it is too small, or outside the frame.
  std::optional<Sighting> begin(const Frame& frame, const Estimate& rough);

 private:
  // `square` and `guide` are those of the last frame.
  std::optional<Sighting> refine(const Frame& frame, const Estimate& rough, const Placement& square,
                                 const Shape& guide);
  FirstLook first_look(const Frame& frame, const Estimate& rough, const Sighting& refined);
  Thumbnail thumbnail(const Frame& frame, const Placement& placement,
                      Detail detail = Detail::kFine);
  Setting setting(const Frame& frame, const Placement& square);

  Cascade& cascade_;
  Verifier& verifier_;
  Sampler sampler_;
};

}  // namespace freckle
