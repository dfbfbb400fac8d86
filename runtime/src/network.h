// The forward pass of one network, with the buffers that it needs.
#pragma once

#include <cstdint>
#include <vector>

#include "freckle/model_spec.h"
#include "packed_model.h"

namespace freckle {

// The last layer's values. `extent.channels` may include padding.
struct NetworkOutput {
  const float* values = nullptr;
  Extent extent;

  [[nodiscard]] const float* at(int y, int x) const {
    return values + std::ptrdiff_t{y * extent.width + x} * extent.channels;
  }
};

// For one thread at a time. Its arguments must outlive it. It allocates only for a larger input
// than it has seen, and a network with padding must always get the same size.
class Network {
 public:
  Network(const NetworkSpec& spec, const PackedNetwork& packed, const Kernels& kernels);

  // `input` is one channel. The result is valid until the next call.
  NetworkOutput run(const float* input, int height, int width);

 private:
  NetworkOutput run_float(const float* input, Extent extent);
  NetworkOutput run_int8(const float* input, Extent extent);

  // A layer's input, inside its padding.
  struct Plane {
    std::uint8_t* padded;
    std::uint8_t* inside;
    int row_bytes;
  };
  Plane input_plane(std::size_t layer, Extent extent);

  const NetworkSpec* spec_;
  const PackedNetwork* packed_;
  const Kernels* kernels_;
  std::vector<AlignedVector<std::uint8_t>> bytes_;  // Each layer's input.
  std::vector<AlignedVector<float>> floats_;        // Each layer's output.
};

}  // namespace freckle
