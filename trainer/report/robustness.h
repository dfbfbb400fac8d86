// `freckle-train robustness`: how the error grows when a model starts from a badly placed square.
#pragma once

#include <span>
#include <vector>

#include "freckle/model.h"
#include "trainer/data/face_set.h"
#include "trainer/report/chart.h"

namespace freckle::train {

// Charts of the normalised error against scale, shift and roll, with a series for each model. The
// undisturbed square is the one that fits the model's mean shape to the labels.
std::vector<Chart> robustness_charts(std::span<const Model> models, const FaceSet& faces);

}  // namespace freckle::train
