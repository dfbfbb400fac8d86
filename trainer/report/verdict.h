// Did training help? The model before and after, on the same held-out faces.
#pragma once

#include <span>
#include <string>

#include "trainer/evaluation/scores.h"

namespace freckle::train {

// A few sentences, the first of which answers. Both spans hold the same faces, all predicted.
// `baseline` is what gave `before`, such as "the starting model".
std::string verdict_on(std::span<const Outcome> before, std::span<const Outcome> after,
                       const std::string& baseline);

}  // namespace freckle::train
