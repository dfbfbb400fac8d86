// The steps of a feed-forward net, each with its derivative.
#pragma once

#include <memory>
#include <vector>

#include "freckle/model_spec.h"
#include "trainer/maths/random.h"
#include "trainer/nets/optimiser.h"

namespace freckle::train {

// A step may work in place, or return a matrix of its own, which is valid until its next call.
class Layer {
 public:
  virtual ~Layer() = default;

  // `random` is null outside training.
  virtual Matrix& forward(Matrix& values, Random* random) = 0;

  // Turns the gradient of the last forward()'s output into that of its input, and learns.
  virtual Matrix& backward(Matrix& gradient, Optimiser& optimiser) = 0;

  // Writes what it does outside training into the runtime's form of the net.
  virtual void fold_into(NetworkSpec& network) const = 0;

  // Everything that a checkpoint must keep.
  virtual std::vector<Parameter*> parameters() { return {}; }
};

// gain x (weights x input + biases). The lowest layer has no use for its input's gradient.
std::unique_ptr<Layer> make_connections(const LayerSpec& start, Extent input, float gain,
                                        bool is_lowest, Precision precision);

// Ioffe and Szegedy (2015), for each channel.
std::unique_ptr<Layer> make_batch_norm(int channels);

std::unique_ptr<Layer> make_activation(Activation activation);

// Section 3.5.2. Kept units are scaled up in training, so the weights need no scaling afterwards.
std::unique_ptr<Layer> make_dropout(float keep);

// What RBMs share with layers. The slope is found from the activation's own output.
void activate(Activation activation, Matrix& values);
void multiply_by_slope(Activation activation, const Matrix& outputs, Matrix& gradient);

}  // namespace freckle::train
