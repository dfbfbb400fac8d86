#include "trainer/nets/weights.h"

#include <omp.h>

#include <algorithm>
#include <utility>

namespace freckle::train {
namespace {

constexpr Eigen::Index kUnitsPerPiece = 64;  // A piece of gradient stays in the second-level cache.

}  // namespace

Weights::Weights(const LayerShape& shape, Extent input, Matrix values, Precision precision)
    : parameter{std::move(values), Factor(precision)}, layer_{shape, input}, outputs_(precision) {
  parameter.refresh();
  for (int i = 0; i < omp_get_max_threads(); ++i) workers_.push_back({Factor(precision)});
}

bool Weights::is_dense() const {
  return shape().padding == 0 && shape().fan_in() == layer_.input.size();
}

void Weights::up(const Factor& inputs, Matrix& outputs) {
  if (is_dense()) {
    products_.multiply(inputs, *parameter.factor, Products::Transposed::kRight, outputs);
  } else {
    products_.convolve(layer_, inputs, *parameter.factor, outputs);
  }
}

void Weights::down(const Factor& outputs, Matrix& inputs) {
  if (is_dense()) {
    products_.multiply(outputs, *parameter.factor, Products::Transposed::kNeither, inputs);
  } else {
    products_.convolve_back(layer_, outputs, *parameter.factor, inputs);
  }
}

void Weights::learn(const Factor& inputs, const Matrix& outputs, Optimiser& optimiser,
                    Matrix* input_gradients) {
  if (input_gradients != nullptr || !is_dense()) outputs_ = outputs;
  if (input_gradients != nullptr) down(outputs_, *input_gradients);
  if (!is_dense()) {
    Matrix& gradient = workers_.front().gradient;
    products_.correlate(layer_, inputs, outputs_, gradient);
    optimiser.update(parameter, span_of(gradient));
    return;
  }
  const Eigen::Index pieces = (outputs.cols() + kUnitsPerPiece - 1) / kUnitsPerPiece;
  parallel_for(pieces, kUnitsPerPiece * inputs.cols(), [&](Eigen::Index piece) {
    Worker& worker = workers_[omp_get_thread_num()];
    const Eigen::Index first = piece * kUnitsPerPiece;
    worker.outputs = outputs.middleCols(first, std::min(kUnitsPerPiece, outputs.cols() - first));
    worker.products.multiply(worker.outputs, inputs, Products::Transposed::kLeft, worker.gradient);
    optimiser.update(parameter, span_of(worker.gradient), first * inputs.cols());
  });
}

}  // namespace freckle::train
