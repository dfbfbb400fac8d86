// Follows faces through a video. For still images, see predictor.h.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "freckle/face.h"
#include "freckle/finder.h"
#include "freckle/image.h"
#include "freckle/model.h"
#include "freckle/profiler.h"

namespace freckle {

inline constexpr int kMaxTrackedFaces = 256;

struct TrackerOptions {
  int max_faces = 8;  // From 1 to kMaxTrackedFaces.
  bool smooth = true;
  float min_face_size = 0.1F;    // The narrowest new face, as a share of the frame's shorter side.
  float field_of_view = 60;      // Degrees across the frame's longer side, for the head pose.
  float smoothing_strength = 1;  // From 0 to 10. More is steadier, and trails a moving face more.
  std::optional<float> min_score;  // The least score of a new face; without it, the model's own.
};

// For one thread at a time. The same frames and times always give the same faces.
class Tracker {
 public:
  // Without `finder` it uses the model's own. Throws Error for an option out of range.
  explicit Tracker(const Model& model = Model::built_in(), TrackerOptions options = {},
                   std::unique_ptr<Finder> finder = nullptr);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  // The faces in a frame captured at `time` seconds, by rising id, valid until the next call.
  // A time that does not advance counts as one more frame at the last rate. Throws Error for a
  // malformed view, or for times that are plainly milliseconds.
  std::span<const Face> track(const ImageView& frame, double time);

  // Forgets every face, as after a cut.
  void reset();

  // From now on each face's pose is relative to the one in which it is next, or first, seen.
  void recentre();

  void set_smoothing(bool on);
  void set_profiler(Profiler* profiler);  // Not owned; null turns it off.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace freckle
