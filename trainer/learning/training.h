// The training of one net, in the paper's two steps: pretraining, then fine-tuning.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "trainer/learning/curve.h"
#include "trainer/learning/task.h"

namespace freckle::train {

struct Training {
  std::string name;
  std::string identity;  // What its examples depend on, beyond the recipe and the subjects.
  std::string data;      // The fingerprint of the subjects.
  Random random;
  const NetRecipe& recipe;
  const Task& task;  // Of the first phase.
  const Subjects& subjects;
  const FitOptions& options;
  std::function<std::unique_ptr<Task>(const FineTuning&)> task_for;
  std::vector<Curve>& curves;  // Gains one for each phase.
};

struct StartingNet {
  NetworkSpec network;
  float first_gain = 1;  // See NetOptions.
  bool is_trained = false;
};

// Section 3.3: each hidden layer in turn is trained as an RBM on the outputs of those below, or on
// patches of them if it is a convolution. A layer whose schedule has no epochs stays random.
StartingNet pretrain(const Training& training, const std::vector<LayerShape>& shapes);

struct Scoring {
  bool has_score = false;
  // The model in which to mine non-faces, given the net as it stands, in int8. Optional.
  std::function<ModelSpec(const NetworkSpec&)> model_with;
};

// Section 4.5.
NetworkSpec fine_tune(const Training& training, StartingNet start, const Scoring& scoring);

// Text that differs whenever the weights do, for naming checkpoints.
std::string describe(const NetworkSpec& network);

}  // namespace freckle::train
