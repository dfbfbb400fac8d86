// A model whose output is known without running it.
#pragma once

#include "freckle/model_spec.h"
#include "tests/trainer/toy_faces.h"

namespace freckle::train {

// Whatever the image, it puts kToyShape in the square that it is given.
inline ModelSpec mean_shape_model() {
  ModelSpec spec{.name = "mean"};
  StageSpec stage{.layout = {.name = "face", .side = 32}};
  LayerSpec layer{.shape = {.inputs = 1, .outputs = 2 * kKeypointCount, .kernel = 32}};
  layer.weights.resize(layer.shape.outputs * layer.shape.fan_in());
  for (int k = 0; k < kKeypointCount; ++k) {
    const CropPoint point = spec.mean_shape[k] = Placement::whole(96, 96).to_crop(kToyShape[k]);
    stage.layout.keypoints.push_back(k);
    layer.biases.insert(layer.biases.end(), {point.x, point.y});
  }
  stage.network.layers = {layer};
  spec.stages = {stage};
  return spec;
}

}  // namespace freckle::train
