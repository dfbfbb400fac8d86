// From float32 to int8, for one network.
#pragma once

#include <vector>

#include "freckle/model_spec.h"
#include "trainer/learning/task.h"

namespace freckle::train {

// Weights are scaled for each output unit, and rectified activations for each channel, to the
// ranges that they reach on the inputs of `calibration`.
NetworkSpec quantize_network(const NetworkSpec& network, int side,
                             const std::vector<Batch>& calibration);

}  // namespace freckle::train
