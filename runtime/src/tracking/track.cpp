#include "tracking/track.h"

#include <cmath>

namespace freckle {
namespace {

constexpr float kConfidenceSeconds = 0.2F;

}  // namespace

Track::Track(int id, const Sighting& sighting)
    : id_(id),
      last_(sighting),
      guide_(sighting.face.keypoints),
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
  last_ = sighting;
  motion_.observe(sighting.square, interval_);
  const float score = sighting.score();
  confidence_ += interval_ / (interval_ + kConfidenceSeconds) * (score - confidence_);
  doubted_seconds_ = score >= kLikelyScore ? 0 : doubted_seconds_ + interval_;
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
  guide_ = last_.face.keypoints;
  motion_ = Motion(last_.square);
  smoother_ = Smoother(last_.face.keypoints, last_.square);
}

Shape Track::smooth() {
  return seen_last_frame_ ? smoother_.smooth(last_.face, last_.square, interval_)
                          : last_.face.keypoints;
}

}  // namespace freckle
