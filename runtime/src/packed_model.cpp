#include "packed_model.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace freckle {
namespace {

void pack_weights(const LayerSpec& layer, const Kernels& kernels, PackedLayer& packed) {
  const LayerShape& shape = layer.shape;
  const std::size_t row_bytes = std::size_t{kGroup} * packed.groups_per_row;
  const std::size_t unit_bytes = row_bytes * shape.kernel;
  const std::size_t lanes = kernels.lanes;
  const std::size_t lane_step = kernels.splits_groups ? 2 : kGroup;
  const std::size_t pair_step = kernels.splits_groups ? 2 * lanes : 2;
  packed.weights.resize(unit_bytes * packed.channels);

  packed.chains_fit = layer.activation == Activation::kRectified && unit_bytes % kChain == 0;

  std::vector<std::int8_t> padded(unit_bytes);
  const std::int8_t* from = layer.int8_weights.data();
  for (int unit = 0; unit < shape.outputs; ++unit) {
    for (int tap = 0; tap < shape.kernel * shape.kernel; ++tap, from += shape.inputs) {
      const int column = tap % shape.kernel * packed.input_channels;
      std::copy_n(from, shape.inputs, &padded[tap / shape.kernel * row_bytes + column]);
    }
    packed.chains_fit = packed.chains_fit && chain_reach<std::int8_t>(padded) <= kMostChainReach;
    std::int8_t* to = &packed.weights[unit / lanes * lanes * unit_bytes + unit % lanes * lane_step];
    for (std::size_t i = 0; i < unit_bytes; i += kGroup) {
      std::memcpy(to + i * lanes, &padded[i], 2);
      std::memcpy(to + i * lanes + pair_step, &padded[i + 2], 2);
    }
  }
}

PackedLayer pack_layer(const LayerSpec& layer, bool is_first, const Kernels& kernels) {
  const LayerShape& shape = layer.shape;
  PackedLayer packed;
  packed.input_channels = is_first ? 1 : round_up(shape.inputs, kChannelBlock);
  packed.channels = round_up(shape.outputs, kChannelBlock);
  packed.groups_per_row = round_up(shape.kernel * packed.input_channels, kGroup) / kGroup;
  pack_weights(layer, kernels, packed);

  packed.scales.assign(layer.scales.begin(), layer.scales.end());
  packed.biases.assign(layer.biases.begin(), layer.biases.end());
  for (int unit = 0; unit < shape.outputs; ++unit) {
    if (is_first) {
      const std::int8_t* weights = &layer.int8_weights[std::size_t{1} * unit * shape.fan_in()];
      const int sum = std::accumulate(weights, weights + shape.fan_in(), 0);
      packed.biases[unit] -= layer.scales[unit] * static_cast<float>(kInputZeroPoint * sum);
    }
    // The kernel truncates.
    if (layer.activation == Activation::kRectified) packed.biases[unit] += 0.5F;
  }
  packed.scales.resize(packed.channels);
  packed.biases.resize(packed.channels);
  return packed;
}

}  // namespace

PackedNetwork pack_network(const NetworkSpec& network, const Kernels& kernels) {
  PackedNetwork packed;
  if (!network.is_int8()) return packed;
  for (const LayerSpec& layer : network.layers) {
    packed.push_back(pack_layer(layer, packed.empty(), kernels));
  }
  return packed;
}

}  // namespace freckle
