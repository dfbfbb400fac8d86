#include "tracking/track.h"

#include <algorithm>
#include <limits>

#include "tracking/frame_clock.h"

namespace freckle {
namespace {

constexpr float kSameSetting = 0.6F;  // A likeness.

// A velocity measured over a short interval is too rough to carry much further.
constexpr float kMostIntervalsAhead = 3;

// How far a hidden face may come back from where it was, in half-widths.
constexpr float kReach = 1.5F;
constexpr float kReachPerSecond = 2;
constexpr float kCoastingSeconds = 0.5F;  // For which it may have kept its speed.

}  // namespace

Track::Track(int id, const Sighting& sighting)
    : id_(id), last_(sighting), accepted_time_(sighting.time) {}

void Track::see(const Sighting& sighting) {
  interval_ = static_cast<float>(sighting.time - last_.time);
  const bool is_motion = interval_ > 0 && interval_ < FrameClock::kPause && !is_reframed_;
  velocity_ = is_motion ? 1 / interval_ * (sighting.square.centre - last_.square.centre) : Point{};
  if (!is_motion) smoother_ = {};
  if (sighting.first.is_accepted) accepted_time_ = sighting.time;
  last_ = sighting;
  is_seen_ = true;
  is_reframed_ = false;
}

void Track::reframe(const Placement& old_frame, const Placement& new_frame) {
  // A frame of another shape shows more or less to the sides: its faces are not stretched.
  last_.square = last_.square.scaled(new_frame.down.y / old_frame.down.y);
  last_.square.centre = new_frame.to_frame(old_frame.to_crop(last_.square.centre));
  velocity_ = {};
  is_reframed_ = true;
}

Placement Track::predicted(double time) const {
  const auto elapsed = static_cast<float>(time - last_.time);
  Placement square = last_.square;
  if (elapsed < FrameClock::kPause) {
    square.centre += std::min(elapsed, kMostIntervalsAhead * interval_) * velocity_;
  }
  return square;
}

float Track::reach(double time) const {
  if (is_reframed_) return std::numeric_limits<float>::max();
  const auto elapsed = static_cast<float>(time - last_.time);
  const float speed = length(velocity_) / last_.square.half_width();
  return kReach + kReachPerSecond * elapsed + speed * std::min(elapsed, kCoastingSeconds);
}

bool Track::resembles(const Sighting& sighting) const {
  const Setting& now = sighting.setting;
  return is_reframed_ || likeness(last_.first.thumbnail, sighting.first.thumbnail) > kSameFace ||
         likeness(last_.setting.surroundings, now.surroundings) > kSameSetting ||
         likeness(last_.setting.frame, now.frame) > kSameSetting;
}

HeadPose Track::centred(const HeadPose& pose) {
  if (!centre_) centre_ = pose;
  const Axes rest = axes_of(*centre_);
  const Axes head = axes_of(pose);
  const Vector3 shift{pose.x - centre_->x, pose.y - centre_->y, pose.z - centre_->z};
  return pose_of(
      {rest.from_camera(head.right), rest.from_camera(head.down), rest.from_camera(head.back)},
      rest.from_camera(shift));
}

}  // namespace freckle
