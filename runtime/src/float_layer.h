// A float32 layer in plain loops: the reference that quantisation is calibrated and judged against.
#pragma once

#include "freckle/model_spec.h"

namespace freckle {

float logistic(float x);
float logit(float probability);  // Its inverse.

// `output` holds layer.shape.output_extent(extent).size() values.
void run_float_layer(const LayerSpec& layer, const float* input, Extent extent, float* output);

}  // namespace freckle
