#pragma once

#include "tests/support/random_model.h"

namespace freckle::testing {

// Sees faces in any noise, so that every part of the tracker has work.
inline ModelSpec eager_model() {
  ModelSpec spec = random_cascade();
  spec.finder->threshold = 0.01F;
  StageSpec& face = spec.stages.front();
  face.network.layers.back().biases[face.layout.score_index()] = 10;
  return spec;
}

}  // namespace freckle::testing
