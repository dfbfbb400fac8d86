#include "tracking/motion.h"

#include <algorithm>

#include "tracking/frame_clock.h"

namespace freckle {
namespace {

// A crop that chased the keypoints' noise would feed it back, so it hardly follows a move that is
// much smaller than this, in half-widths. The keypoints do: they are measured within the crop.
constexpr float kSlack = 0.012F;

// A velocity measured over a short interval is too rough to carry much further.
constexpr float kMostIntervalsAhead = 3;

float gain_for(float squared_move) { return squared_move / (squared_move + kSlack * kSlack); }

}  // namespace

Shape steered(Shape guide, const Shape& seen, float half_width) {
  const float per_area = 1 / (half_width * half_width);
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point move = seen[k] - guide[k];
    guide[k] += gain_for(per_area * dot(move, move)) * move;
  }
  return guide;
}

float separation(const Placement& a, const Placement& b) {
  const Point shift = b.centre - a.centre;
  const Point turn = b.right - a.right;
  return std::sqrt((dot(shift, shift) + dot(turn, turn)) / dot(a.right, a.right));
}

Placement Motion::predict(float interval) const {
  if (interval >= FrameClock::kPause) return square_;
  const float ahead = std::min(interval, kMostIntervalsAhead * last_interval_);
  return {square_.centre + ahead * velocity_, square_.right, square_.down};
}

void Motion::observe(const Placement& seen, float interval) {
  const float moved = separation(square_, seen);
  const float gain = gain_for(moved * moved);
  const Point shift = gain * (seen.centre - square_.centre);
  square_.centre += shift;
  square_.right += gain * (seen.right - square_.right);
  square_.down += gain * (seen.down - square_.down);
  velocity_ = interval < FrameClock::kPause ? gain / interval * shift : Point{};
  last_interval_ = interval;
}

}  // namespace freckle
