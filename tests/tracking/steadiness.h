// Measures of steadiness, as shares of the outer eye distance.
#pragma once

#include <span>

#include "freckle/keypoints.h"

namespace freckle {

// The mean distance of `shape`'s points from `reference`'s.
inline float normalised_distance(const Shape& shape, const Shape& reference) {
  float sum = 0;
  for (int k = 0; k < kKeypointCount; ++k) sum += length(shape[k] - reference[k]);
  return sum / kKeypointCount / outer_eye_distance(reference);
}

// The mean length of p(t+1) - 2p(t) + p(t-1).
inline float jitter(std::span<const Shape> shapes) {
  float sum = 0;
  for (std::size_t t = 2; t < shapes.size(); ++t) {
    Shape coasting;
    for (int k = 0; k < kKeypointCount; ++k) coasting[k] = 2 * shapes[t - 1][k] - shapes[t - 2][k];
    sum += normalised_distance(coasting, shapes[t]);
  }
  return sum / (static_cast<float>(shapes.size()) - 2);
}

}  // namespace freckle
