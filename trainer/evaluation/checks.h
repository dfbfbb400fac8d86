// Scores what keypoint labels cannot: pose, blinks, pupils, yawns, and who is found.
// docs/evaluation.md gives each check's folder and measure.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "freckle/model.h"

namespace freckle::train {

struct CheckOptions {
  std::optional<float> min_score;
  float field_of_view = 10;  // Of the pose check's images, which are narrow crops.
};

struct Figure {
  std::string name;  // Such as "masks_found_percent".
  double value = 0;
  int decimals = 1;
  std::string detail;  // What it was measured on.
};

// `folder` is one check's, which its name tells, or holds several. Figures that need an output
// which the model lacks are left out. Uses all cores.
std::vector<Figure> run_checks(const Model& model, const std::filesystem::path& folder,
                               const CheckOptions& options = {});

}  // namespace freckle::train
