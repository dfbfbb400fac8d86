// Asks the model about one face in one frame, and judges the answer. It remembers nothing.
#pragma once

#include <optional>

#include "cascade.h"
#include "tracking/track.h"

namespace freckle {

// Faces narrower than this, in pixels, are neither sought nor followed.
inline constexpr float kNarrowestFace = 16;

class Spotter {
 public:
  Spotter(const Model& model, std::optional<float> min_score) : cascade_(model, min_score) {}

  // These two run the first stage alone, and are empty if no face is there.
  std::optional<Sighting> follow(const ImageView& frame, const Track& track);
  std::optional<Sighting> confirm(const ImageView& frame, const Placement& proposal);

  // The later stages, in crops placed by `guide`.
  Sighting refine(const ImageView& frame, const Sighting& rough, const Shape& guide);

  // The later stages alone, on a steady track. Empty if they meet anything unexpected.
  std::optional<Sighting> glance(const ImageView& frame, const Track& track);

  [[nodiscard]] bool has_score() const { return cascade_.spec().has_score(); }
  void set_profiler(Profiler* profiler) { cascade_.set_profiler(profiler); }

 private:
  [[nodiscard]] Sighting sighting_of(const Estimate& face) const {
    return {face, cascade_.square_of(face.keypoints)};
  }

  [[nodiscard]] bool scores_at_least(const Sighting& sighting, float score) const;

  Cascade cascade_;
};

}  // namespace freckle
