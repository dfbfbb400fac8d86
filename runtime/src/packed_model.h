// Int8 weights in the order that one kernel path reads them. The file is the same for every CPU.
#pragma once

#include <cstdint>
#include <vector>

#include "freckle/kernel_path.h"
#include "freckle/model_spec.h"
#include "kernels/kernels.h"
#include "scratch.h"

namespace freckle {

struct PackedLayer {
  int input_channels = 0;  // Both with their padding.
  int channels = 0;
  int groups_per_row = 0;
  AlignedVector<std::int8_t> weights;
  AlignedVector<float> scales;
  AlignedVector<float> biases;
};

// Empty for a float32 network.
using PackedNetwork = std::vector<PackedLayer>;

PackedNetwork pack_network(const NetworkSpec& network, const Kernels& kernels);

struct PackedModel {
  ModelSpec spec;
  KernelPath path = KernelPath::kPortable;
  std::vector<PackedNetwork> stages;
  PackedNetwork finder;
};

}  // namespace freckle
