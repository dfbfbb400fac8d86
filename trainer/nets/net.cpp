#include "trainer/nets/net.h"

namespace freckle::train {

Net::Net(const NetworkSpec& start, int side, const NetOptions& options) {
  Extent extent{side, side, 1};
  for (const LayerSpec& layer : start.layers) {
    const bool is_first = &layer == &start.layers.front();
    const bool is_output = layer.activation == Activation::kLinear;
    // Neighbouring pixels of a convolution say the same thing, so dropping some hides nothing.
    const bool is_dense = layer.shape.fan_in() == extent.size();
    const float keep = is_first ? options.keep_input : is_dense ? options.keep_hidden : 1;
    if (keep < 1) layers_.push_back(make_dropout(keep));

    const bool is_lowest = options.only_output_learns ? is_output : is_first;
    if (is_lowest) first_learner_ = layers_.size();
    const float gain = is_output ? options.output_gain : is_first ? options.first_gain : 1;
    layers_.push_back(make_connections(layer, extent, gain, is_lowest, options.precision));
    extent = layer.shape.output_extent(extent);
    if (is_output) continue;
    if (options.batch_norm) layers_.push_back(make_batch_norm(extent.channels));
    layers_.push_back(make_activation(layer.activation));
  }
}

Matrix& Net::forward(Matrix& inputs, Random* random) {
  Matrix* values = &inputs;
  for (const auto& layer : layers_) values = &layer->forward(*values, random);
  return *values;
}

void Net::learn(Matrix& gradient, Optimiser& optimiser) {
  Matrix* values = &gradient;
  for (std::size_t i = layers_.size(); i-- > first_learner_;) {
    values = &layers_[i]->backward(*values, optimiser);
  }
}

NetworkSpec Net::spec() const {
  NetworkSpec network;
  for (const auto& layer : layers_) layer->fold_into(network);
  return network;
}

std::vector<Parameter*> Net::parameters() {
  std::vector<Parameter*> all;
  for (const auto& layer : layers_) {
    for (Parameter* parameter : layer->parameters()) all.push_back(parameter);
  }
  return all;
}

LayerSpec random_layer(const LayerShape& shape, Activation activation, float deviation,
                       Random random) {
  LayerSpec layer{shape, activation};
  layer.weights.resize(std::size_t{1} * shape.outputs * shape.fan_in());
  layer.biases.resize(shape.outputs);
  random.fill_normal(layer.weights);
  for (float& weight : layer.weights) weight *= deviation;
  return layer;
}

}  // namespace freckle::train
