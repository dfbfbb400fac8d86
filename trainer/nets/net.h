// A feed-forward net under training, built from the runtime's form and folded back into it.
#pragma once

#include <memory>
#include <vector>

#include "trainer/nets/layers.h"

namespace freckle::train {

struct NetOptions {
  bool batch_norm = false;
  float keep_input = 1;
  float keep_hidden = 1;
  // These two leave what the net computes alone, and set how fast a layer learns.
  float first_gain = 1;  // A pretrained Gaussian RBM keeps its 1 / sigma^2.
  float output_gain = 1;
  bool only_output_learns = false;
  Precision precision = fastest_precision();
};

class Net {
 public:
  // `start` is float32, and reads `side` x `side` values.
  Net(const NetworkSpec& start, int side, const NetOptions& options);

  // `random` is null outside training. The result is valid until the next call.
  Matrix& forward(Matrix& inputs, Random* random = nullptr);

  // Backpropagates the gradient of the last forward()'s outputs.
  void learn(Matrix& gradient, Optimiser& optimiser);

  [[nodiscard]] NetworkSpec spec() const;
  std::vector<Parameter*> parameters();

 private:
  std::vector<std::unique_ptr<Layer>> layers_;
  std::size_t first_learner_ = 0;
};

// Normal weights of the given deviation, and zero biases.
LayerSpec random_layer(const LayerShape& shape, Activation activation, float deviation,
                       Random random);

}  // namespace freckle::train
