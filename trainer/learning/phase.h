// The loop that pretraining and fine-tuning share: epochs of batches, the best epoch on validation,
// and checkpoints.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "trainer/corpus/subjects.h"
#include "trainer/learning/curve.h"
#include "trainer/maths/random.h"
#include "trainer/nets/optimiser.h"

namespace freckle::train {

struct Phase {
  std::string name;
  std::string measure;
  std::string identity;  // All that the result depends on,
  std::string data;      // with this fingerprint. The two name the checkpoint.
  Random random{0};
  Schedule schedule;
  std::vector<Subject> subjects;
  std::vector<Parameter*> parameters;

  // Optional. It may depend on the parameters, but on nothing else that changes.
  std::function<void(int epoch, Random)> begin_epoch;
  // Both give the mean measure.
  std::function<float(std::span<const Subject* const>, Random, Optimiser&)> learn;
  std::function<float()> validate;
};

// Leaves the parameters at their best epoch. Throws Error if the phase diverges.
Curve run_phase(const Phase& phase, const FitOptions& options);

}  // namespace freckle::train
