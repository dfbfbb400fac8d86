#include "tracking/spotter.h"

#include <algorithm>
#include <cmath>

namespace freckle {
namespace {

// A crop that missed by more than this (see separation()) is cut again.
constexpr float kWellPlaced = 0.2F;

// Of the first stage, in half-widths. A face in clear view has about 0.04.
constexpr float kMostMeanError = 0.3F;

// A keypoint whose expected error has grown by more since the first stage ran may be covered.
constexpr float kMostErrorGrowth = 1.5F;

// False too for a square that is not a number.
bool can_hold_a_face(const Placement& square, const ImageView& frame) {
  const CropPoint centre = Placement::whole(frame.width, frame.height).to_crop(square.centre);
  const float half_width = square.half_width();
  const auto width = static_cast<float>(frame.width);
  const auto height = static_cast<float>(frame.height);
  return half_width >= kNarrowestFace / 2 && half_width <= 2 * std::max(width, height) &&
         std::abs(centre.x) <= 1 + half_width / width &&
         std::abs(centre.y) <= 1 + half_width / height;
}

}  // namespace

// A score can be middling on a blank or covered crop, but the expected errors are then huge.
bool Spotter::scores_at_least(const Sighting& sighting, float score) const {
  return sighting.score() >= score && cascade_.doubt_of(sighting.face) < kMostMeanError;
}

std::optional<Sighting> Spotter::follow(const ImageView& frame, const Track& track) {
  const Placement predicted = track.predicted();
  const Placement last = track.last().square;
  const auto locate = [&](const Placement& at) { return sighting_of(cascade_.locate(frame, at)); };
  // Only a face that is about where it should be has the benefit of the doubt.
  const auto holds = [&](const Sighting& sighting) {
    const bool is_expected = separation(predicted, sighting.square) < kSamePose ||
                             separation(last, sighting.square) < kSamePose;
    return scores_at_least(sighting, is_expected ? kPossibleScore : kLikelyScore) &&
           can_hold_a_face(sighting.square, frame);
  };

  Sighting sighting = locate(predicted);
  if (holds(sighting) && separation(predicted, sighting.square) < kWellPlaced) return sighting;
  // The first stage points towards a face even from a crop that it scores low.
  if (can_hold_a_face(sighting.square, frame)) sighting = locate(sighting.square);
  if (holds(sighting)) return sighting;
  sighting = locate(last);  // The face may have stopped short.
  return holds(sighting) ? std::optional(sighting) : std::nullopt;
}

std::optional<Sighting> Spotter::confirm(const ImageView& frame, const Placement& proposal) {
  Sighting sighting = sighting_of(cascade_.locate(frame, proposal));
  if (has_score()) {
    // Most false proposals end here.
    if (!scores_at_least(sighting, kPossibleScore)) return std::nullopt;
    const std::optional<Estimate> face = cascade_.verify(frame, sighting.square, kLikelyScore);
    if (!face || face->score < kSureScore) return std::nullopt;
    sighting = sighting_of(*face);
  }
  return can_hold_a_face(sighting.square, frame) ? std::optional(sighting) : std::nullopt;
}

Sighting Spotter::refine(const ImageView& frame, const Sighting& rough, const Shape& guide) {
  Estimate face = rough.face;
  const std::optional<CloseUp> close_up = cascade_.refine(frame, face, guide);
  const Sighting fine{face, cascade_.square_of(face.keypoints), rough.first, guide, close_up};
  return can_hold_a_face(fine.square, frame) ? fine : rough;
}

// The first stage's part in each keypoint changes slowly, so the last one is kept: the keypoint
// moves, and its error grows, as the later stages' own do.
std::optional<Sighting> Spotter::glance(const ImageView& frame, const Track& track) {
  const Sighting& last = track.last();
  Sighting next = last;
  next.guide = track.guide();
  next.close_up = cascade_.refine(frame, next.face, next.guide);
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point move = next.close_up->keypoints[k] - last.close_up->keypoints[k];
    const float error = next.close_up->errors[k];
    if (!(error < kMostErrorGrowth * last.checked->errors[k])) return std::nullopt;
    const float growth = error / last.close_up->errors[k];
    next.first[k] += move;
    next.face.keypoints[k] = last.face.keypoints[k] + move;
    (*next.face.expected_error)[k] = growth * (*last.face.expected_error)[k];
  }
  next.square = cascade_.square_of(next.face.keypoints);
  if (!track.foresaw(next) || !can_hold_a_face(next.square, frame)) return std::nullopt;
  return next;
}

}  // namespace freckle
