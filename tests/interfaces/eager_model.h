#pragma once

#include <algorithm>

#include "tests/support/random_model.h"

namespace freckle::testing {

// Sees faces in any noise, and gives every output, so that every part of the tracker has work.
inline ModelSpec eager_model() {
  ModelSpec spec = random_cascade();
  spec.finder->threshold = 0.01F;
  StageSpec& face = spec.stages.front();
  for (int point = 0; point < kExtraPointCount; ++point) {
    if (std::ranges::count(kLandmarkOfKeypoint, point) == 0) face.layout.points.push_back(point);
  }
  face.layout.values = {kEyeBlinkLeft, kEyeBlinkRight, kJawOpen, kGazeYaw, kGazePitch};
  face = random_stage(face.layout);
  face.network.layers.back().biases[face.layout.score_index()] = 10;
  return spec;
}

}  // namespace freckle::testing
