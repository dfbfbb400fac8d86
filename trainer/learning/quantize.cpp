#include "trainer/learning/quantize.h"

#include <algorithm>

#include "network.h"
#include "trainer/nets/net.h"

namespace freckle::train {
namespace {

// Clipping the rarest values costs less than the coarser steps that would reach them.
constexpr float kInputQuantile = 0.9995F;
constexpr float kActivationQuantile = 0.9999F;

float quantile(std::vector<float> values, float share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

Matrix stack_inputs(const std::vector<Batch>& batches) {
  Matrix all(0, batches.front().inputs.cols());
  for (const Batch& batch : batches) {
    all.conservativeResize(all.rows() + batch.inputs.rows(), Eigen::NoChange);
    all.bottomRows(batch.inputs.rows()) = batch.inputs;
  }
  return all;
}

// What one integer step of each channel of a layer's output stands for.
Row steps_of(const LayerSpec& layer, const Matrix& outputs) {
  const int channels = layer.shape.outputs;
  if (layer.activation == Activation::kLinear) return Row::Ones(channels);
  if (layer.activation == Activation::kLogistic)
    return Row::Constant(channels, 1.0F / kMaxActivation);
  const Eigen::Map<const Matrix> pixels(outputs.data(), outputs.size() / channels, channels);
  Row top(channels);
  for (int c = 0; c < channels; ++c) {
    top[c] = quantile({pixels.col(c).begin(), pixels.col(c).end()}, kActivationQuantile);
  }
  // A channel that calibration seldom woke still needs room for the day it fires.
  return top.max(std::max(top.mean() / 2, 1e-6F)) / kMaxActivation;
}

// The finest step at which a unit's weights fit 8 bits, and their chains the quicker kernels.
float weight_step(const Row& weights, Activation activation) {
  const float step = std::max(weights.abs().maxCoeff(), 1e-20F) / 127;
  if (activation != Activation::kRectified || weights.size() % kChain != 0) return step;
  constexpr int kRounding = kChain / 4;  // Half a step for each weight in a lane.
  const float reach =
      chain_reach<float>({weights.data(), static_cast<std::size_t>(weights.size())});
  return std::max(step, reach / (kMostChainReach - kRounding));
}

LayerSpec quantize_layer(const LayerSpec& layer, const Row& input_steps, const Row& output_steps) {
  const LayerShape& shape = layer.shape;
  const Row tap_steps = input_steps.replicate(1, shape.kernel * shape.kernel);
  LayerSpec result{shape, layer.activation};
  for (int unit = 0; unit < shape.outputs; ++unit) {
    const Row weights =
        Eigen::Map<const Row>(&layer.weights[std::size_t{1} * unit * shape.fan_in()],
                              shape.fan_in()) *
        tap_steps;
    const float step = weight_step(weights, layer.activation);
    for (const float weight : weights) {
      result.int8_weights.push_back(static_cast<std::int8_t>(std::lround(weight / step)));
    }
    // A rectifier commutes with scaling, so its output's step folds into what comes before it.
    const float unit_step = layer.activation == Activation::kRectified ? output_steps[unit] : 1;
    result.scales.push_back(step / unit_step);
    result.biases.push_back(layer.biases[unit] / unit_step);
  }
  return result;
}

// Rounding shifts each output a little on average. The last layer's biases take that back.
void remove_mean_error(NetworkSpec& network, int side, const Matrix& inputs, const Matrix& wanted) {
  const Kernels& kernels = kernels_for(default_kernel_path());
  const PackedNetwork packed = pack_network(network, kernels);
  Network runner(network, packed, kernels);
  Row error = -sum_rows(wanted);
  for (Eigen::Index i = 0; i < inputs.rows(); ++i) {
    error +=
        Eigen::Map<const Row>(runner.run(inputs.row(i).data(), side, side).values, error.size());
  }
  Eigen::Map<Row>(network.layers.back().biases.data(), error.size()) -= error / inputs.rows();
}

}  // namespace

NetworkSpec quantize_network(const NetworkSpec& network, int side,
                             const std::vector<Batch>& calibration) {
  const Matrix inputs = stack_inputs(calibration);
  const Matrix sizes = inputs.abs();
  const float reach = quantile({sizes.data(), sizes.data() + sizes.size()}, kInputQuantile);
  NetworkSpec result{.input_scale = kInputZeroPoint / std::max(reach, 1.0F)};

  Row steps = Row::Constant(1, 1 / result.input_scale);
  Matrix values = inputs;
  Extent extent{side, side, 1};
  for (const LayerSpec& layer : network.layers) {
    values =
        make_connections(layer, extent, 1, true, Precision::kFloat32)->forward(values, nullptr);
    activate(layer.activation, values);
    extent = layer.shape.output_extent(extent);
    Row next_steps = steps_of(layer, values);
    result.layers.push_back(quantize_layer(layer, steps, next_steps));
    steps = std::move(next_steps);
  }
  remove_mean_error(result, side, inputs, values);
  return result;
}

}  // namespace freckle::train
