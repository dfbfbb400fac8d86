// The state of one phase between two epochs, in the model file's container.
#pragma once

#include <filesystem>
#include <vector>

#include "trainer/learning/curve.h"
#include "trainer/nets/optimiser.h"

namespace freckle::train {

struct Checkpoint {
  Curve curve;
  float best_measure = 0;
  std::vector<Matrix> best;  // The parameters' values at the best epoch.
  bool is_finished = false;  // If so, the parameters' own state is not kept.
};

void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint,
                     const std::vector<Parameter*>& parameters);

// Everything must already have its size. Throws Error if the file is damaged.
void load_checkpoint(const std::filesystem::path& file, Checkpoint& checkpoint,
                     const std::vector<Parameter*>& parameters);

}  // namespace freckle::train
