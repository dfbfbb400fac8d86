// Predicts where to crop a face in the next frame. What the caller sees is smoothed elsewhere.
#pragma once

#include "freckle/keypoints.h"

namespace freckle {

// How far `b` is from `a` in position, size and roll together, in half-widths of `a`.
float separation(const Placement& a, const Placement& b);

// The shape that places the later stages' crops, moved towards `seen` but for its tremor.
Shape steered(Shape guide, const Shape& seen, float half_width);

class Motion {
 public:
  explicit Motion(const Placement& square) : square_(square) {}

  [[nodiscard]] const Placement& square() const { return square_; }
  [[nodiscard]] float speed() const { return length(velocity_) / square_.half_width(); }
  [[nodiscard]] Placement predict(float interval) const;
  void observe(const Placement& seen, float interval);

 private:
  Placement square_;
  Point velocity_;  // Pixels a second.
  float last_interval_ = 0;
};

}  // namespace freckle
