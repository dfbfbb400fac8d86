// How long the paper's recipes will take on this machine.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "trainer/paper/cell_recipe.h"

namespace freckle::train {

enum class PhaseKind { kGaussianRbm, kBinaryRbm, kFineTuning };

struct PhaseWork {
  PhaseKind kind = PhaseKind::kFineTuning;
  double steps = 0;  // Weights, times examples, times epochs.
};

// By a name that is the same for phases that recipes share.
using Workload = std::map<std::string, PhaseWork>;

Workload workload_of(const Recipe& recipe, const KaggleSplit& split);

class TrainingSpeed {
 public:
  // Times two epochs of each phase of `recipe`, which must have all three kinds. It makes the
  // folder `scratch`, and removes it.
  TrainingSpeed(Recipe recipe, const KaggleSplit& split, const std::filesystem::path& scratch);

  [[nodiscard]] double seconds_for(const Workload& workload) const;

 private:
  std::map<PhaseKind, double> seconds_per_step_;
};

}  // namespace freckle::train
