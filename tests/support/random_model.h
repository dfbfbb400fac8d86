// Models and images of seeded noise, the same with every standard library.
#pragma once

#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "freckle/image.h"
#include "freckle/model_spec.h"

namespace freckle::testing {

inline constexpr MeanShape kToyMeanShape = {{{0.39F, -0.2F},
                                             {-0.36F, -0.2F},
                                             {0.24F, -0.2F},
                                             {0.53F, -0.2F},
                                             {-0.23F, -0.2F},
                                             {-0.52F, -0.2F},
                                             {0.18F, -0.38F},
                                             {0.67F, -0.37F},
                                             {-0.17F, -0.38F},
                                             {-0.66F, -0.36F},
                                             {0.01F, 0.2F},
                                             {0.33F, 0.59F},
                                             {-0.31F, 0.6F},
                                             {0.01F, 0.53F},
                                             {0.01F, 0.74F}}};

inline std::vector<std::uint8_t> random_bytes(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = random() >> 24;
  return bytes;
}

inline GreyImage random_image(int width, int height, unsigned seed = 1) {
  return {width, height, random_bytes(std::size_t{1} * width * height, seed)};
}

// An int8 network whose activations use much of their range.
inline NetworkSpec random_network(const std::vector<LayerShape>& shapes, Activation hidden,
                                  unsigned seed = 1) {
  NetworkSpec network{.input_scale = 18};
  for (const LayerShape& shape : shapes) {
    const bool is_last = &shape == &shapes.back();
    LayerSpec layer{shape, is_last ? Activation::kLinear : hidden};
    const auto bytes = random_bytes(std::size_t{1} * shape.fan_in() * shape.outputs, seed++);
    layer.int8_weights.assign(bytes.begin(), bytes.end());
    const float gain = is_last ? 1e-5F : hidden == Activation::kLogistic ? 1e-3F : 0.02F;
    for (int unit = 0; unit < shape.outputs; ++unit) {
      layer.scales.push_back(gain * (1 + unit % 3) / 2 / std::sqrt(1.0F * shape.fan_in()));
      layer.biases.push_back(is_last ? 0 : 0.25F * (unit % 5));
    }
    network.layers.push_back(layer);
  }
  return network;
}

// Its keypoints are those of kToyMeanShape, a little disturbed by the image.
inline StageSpec random_stage(const StageLayout& layout) {
  StageSpec stage{
      layout,
      random_network(
          {{1, 8, 4, 2, 1}, {8, 16, 3, 2, 1}, {16, 4, 3, 2, 1}, {4, layout.output_count(), 4}},
          Activation::kRectified)};
  CropPoint centre;
  if (layout.keypoint_count() < kKeypointCount) {
    for (const int k : layout.keypoints)
      centre += (1.0F / layout.keypoint_count()) * kToyMeanShape[k];
  }
  std::vector<float>& biases = stage.network.layers.back().biases;
  for (int i = 0; i < layout.keypoint_count(); ++i) {
    const CropPoint point = (1 / layout.width) * (kToyMeanShape[layout.keypoints[i]] - centre);
    biases[2 * i] = point.x;
    biases[2 * i + 1] = point.y;
    if (layout.has_errors) biases[layout.first_error() + i] = -3;
  }
  return stage;
}

// A face stage with a score, an eye stage with its twin, and a finder.
inline ModelSpec random_cascade() {
  std::vector<int> all(kKeypointCount);
  std::iota(all.begin(), all.end(), 0);
  return {.name = "noise",
          .recipe = "seed = 1",
          .credits = "None",
          .mean_shape = kToyMeanShape,
          .stages = {random_stage({"face", all, 32, 1.25F, false, true, true}),
                     random_stage({"eye", {0, 2, 3, 6, 7}, 32, 0.5F, true, true, false})},
          .finder = FinderSpec{random_network({{1, 8, 4, 2}, {8, 8, 3, 2}, {8, kFinderOutputCount}},
                                              Activation::kRectified),
                               8, 1.5F, 0.5F}};
}

}  // namespace freckle::testing
