#include "tracking/spotter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace freckle {
namespace {

// A crop that missed by more than this (see separation()) is cut again.
constexpr float kWellPlaced = 0.2F;

// Of the first stage, in half-widths. A face in clear view has about 0.04.
constexpr float kMostMeanError = 0.3F;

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

// A score can be middling on a blank or covered crop, but the expected errors are then huge.
bool scores_at_least(const Sighting& sighting, float score) {
  const auto& errors = sighting.face.expected_error;
  const float total = errors ? std::accumulate(errors->begin(), errors->end(), 0.0F) : 0;
  return sighting.score() >= score &&
         total < kMostMeanError * kKeypointCount * sighting.square.half_width();
}

}  // namespace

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
    const std::optional<Face> face = cascade_.verify(frame, sighting.square);
    if (!face || face->score < kSureScore) return std::nullopt;
    sighting = sighting_of(*face);
  }
  return can_hold_a_face(sighting.square, frame) ? std::optional(sighting) : std::nullopt;
}

Sighting Spotter::refine(const ImageView& frame, const Sighting& rough, const Shape& guide) {
  Face face = rough.face;
  cascade_.refine(frame, face, guide);
  const Sighting fine = sighting_of(face);
  return can_hold_a_face(fine.square, frame) ? fine : rough;
}

}  // namespace freckle
