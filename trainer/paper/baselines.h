// The two benchmarks of the paper's Table 1, which learn from faces framed as Kaggle's are.
#pragma once

#include <vector>

#include "trainer/evaluation/scores.h"

namespace freckle::train {

// Predicts each keypoint's mean position, whatever the image.
std::vector<Outcome> mean_shape_baseline(const FaceSet& training, const FaceSet& test);

// Looks for each keypoint's mean 21x21 patch, by correlation, up to `reach` pixels each way from
// its mean position.
std::vector<Outcome> patch_search_baseline(const FaceSet& training, const FaceSet& test, int reach);

// The reach from 1 to 8 with the least RMSE on `validation`.
int best_patch_reach(const FaceSet& training, const FaceSet& validation);

}  // namespace freckle::train
