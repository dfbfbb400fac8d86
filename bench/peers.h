// Other libraries doing the kernels' job. Their files are compiled for this very CPU.
#pragma once

#include <functional>

#include "freckle/model_spec.h"

namespace freckle::bench {

// One run of something whose buffers and weights are ready.
using Work = std::function<void()>;

// A float32 product. Patches count as gathered already, which flatters a convolution.
Work eigen_layer(const LayerShape& shape, Extent input);

// Dense float32 layers of the same sizes as `network`'s, with the logistic function between them.
Work eigen_dense_network(const NetworkSpec& network);

// Int8 with scales, bias and rectifier, in the weight layout that oneDNN picks.
Work onednn_layer(const LayerShape& shape, Extent input);

// Touches every byte of a buffer, as fast as this CPU can.
Work read_bytes(std::size_t count);

}  // namespace freckle::bench
