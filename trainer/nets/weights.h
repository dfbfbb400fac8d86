// The connections between two layers of units, without biases.
#pragma once

#include <vector>

#include "trainer/maths/products.h"
#include "trainer/nets/optimiser.h"

namespace freckle::train {

// Dense when its kernel covers the whole input, and a convolution otherwise.
class Weights {
 public:
  // `values` has a row for each output unit.
  Weights(const LayerShape& shape, Extent input, Matrix values, Precision precision);

  // From inputs to outputs, and back through the transpose.
  void up(const Factor& inputs, Matrix& outputs);
  void down(const Factor& outputs, Matrix& inputs);

  // Descends the gradient that is the sum, over rows, of outputs' x inputs. If `input_gradients`
  // is given, it first gets down(outputs).
  void learn(const Factor& inputs, const Matrix& outputs, Optimiser& optimiser,
             Matrix* input_gradients = nullptr);

  [[nodiscard]] const LayerShape& shape() const { return layer_.shape; }
  [[nodiscard]] Precision precision() const { return outputs_.precision(); }

  Parameter parameter;

 private:
  struct Worker {
    Factor outputs;
    Products products;
    Matrix gradient;
  };

  [[nodiscard]] bool is_dense() const;

  Products::Convolution layer_;
  Factor outputs_;
  Products products_;
  std::vector<Worker> workers_;  // One for each thread.
};

}  // namespace freckle::train
