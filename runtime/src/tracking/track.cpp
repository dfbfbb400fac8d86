#include "tracking/track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tracking/frame_clock.h"

namespace freckle {
namespace {

constexpr float kConfidenceSeconds = 0.2F;

// A root mean square miss, in half-widths, that is within what the later stages are trained on.
constexpr float kForeseen = 0.06F;

// A later stage whose own error is larger than this, over the keypoint's, cannot see the keypoint:
// it was placed mostly by the first stage.
constexpr float kMostErrorRatio = 1.3F;

}  // namespace

Track::Track(int id, const Sighting& sighting)
    : id_(id),
      last_(sighting),
      motion_(sighting.square),
      smoother_(sighting.face.keypoints, sighting.square),
      confidence_(sighting.score()) {}

void Track::advance(float interval) {
  interval_ = interval;
  unseen_seconds_ = (seen_ ? 0 : unseen_seconds_) + interval;
  seen_last_frame_ = seen_;
  seen_ = false;
}

void Track::see(const Sighting& sighting) {
  if (!seen_last_frame_) {
    *this = Track(id_, sighting);
    return;
  }
  seen_ = true;
  if (id_ == 0) ++frames_in_a_row_;
  foresaw_last_ = foresaw(sighting);
  last_ = sighting;
  motion_.observe(sighting.square, interval_);
  const float score = sighting.score();
  confidence_ += interval_ / (interval_ + kConfidenceSeconds) * (score - confidence_);
  doubted_seconds_ = score >= kLikelyScore ? 0 : doubted_seconds_ + interval_;
}

Shape Track::expected() const {
  const Point shift = predicted().centre - motion_.square().centre;
  Shape shape = last_.first;
  for (Point& point : shape) point += shift;
  return shape;
}

Shape Track::guide() const { return steered(last_.guide, expected(), last_.square.half_width()); }

// Crops that were placed in one way and then in the other would make the keypoints shake.
Shape Track::guide(const Sighting& rough) const {
  return foresaw(rough) ? guide() : steered(last_.guide, rough.first, last_.square.half_width());
}

bool Track::is_steady() const {
  if (!last_.close_up || !last_.face.expected_error) return false;
  const auto leads = [](float own, float blended) { return own < kMostErrorRatio * blended; };
  return foresaw_last_ && id_ != 0 && last_.score() >= kSureScore &&
         interval_ < FrameClock::kPause &&
         std::ranges::equal(last_.close_up->errors, *last_.face.expected_error, leads);
}

bool Track::foresaw(const Sighting& sighting) const {
  const Shape foreseen = expected();
  float squares = 0;
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point miss = sighting.first[k] - foreseen[k];
    squares += dot(miss, miss);
  }
  return std::sqrt(squares / kKeypointCount) < kForeseen * last_.square.half_width();
}

void Track::rescale(Point scale) {
  constexpr Point kCorner{-0.5F, -0.5F};
  const auto moved = [&](Point p) {
    return kCorner + Point{scale.x * (p - kCorner).x, scale.y * (p - kCorner).y};
  };
  for (Point& point : last_.face.keypoints) point = moved(point);
  // A frame of another shape shows more or less to the sides: its faces are not stretched.
  last_.square = last_.square.scaled(scale.y);
  last_.square.centre = moved(last_.square.centre);
  last_.first = last_.guide = last_.face.keypoints;
  foresaw_last_ = false;
  motion_ = Motion(last_.square);
  smoother_ = Smoother(last_.face.keypoints, last_.square);
}

Shape Track::smooth(float strength) {
  const float interval = interval_ / std::max(strength, 0.001F);
  return seen_last_frame_ ? smoother_.smooth(last_.face, last_.square, interval)
                          : last_.face.keypoints;
}

HeadPose Track::centred(const HeadPose& pose) {
  if (std::exchange(awaits_centre_, false)) centre_ = pose;
  if (!centre_) return pose;
  return {pose.yaw - centre_->yaw,
          pose.pitch - centre_->pitch,
          std::remainder(pose.roll - centre_->roll, 360.0F),
          pose.x - centre_->x,
          pose.y - centre_->y,
          pose.z - centre_->z};
}

}  // namespace freckle
