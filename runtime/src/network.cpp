#include "network.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "float_layer.h"

namespace freckle {
namespace {

// The logistic function, in steps of 1 / kMaxActivation. Beyond kReach it rounds to 0 or 1.
class LogisticTable {
 public:
  LogisticTable() {
    for (int i = 0; i < kSize; ++i) {
      const float x = (i + 0.5F) / kSteps - kReach;
      levels_[i] = static_cast<std::uint8_t>(std::lround(kMaxActivation * logistic(x)));
    }
  }

  std::uint8_t operator()(float x) const {
    return levels_[static_cast<int>(clamp_finite((x + kReach) * kSteps, 0, kSize - 1))];
  }

 private:
  static constexpr int kReach = 6;
  static constexpr int kSteps = 128;
  static constexpr int kSize = 2 * kReach * kSteps;
  std::array<std::uint8_t, kSize> levels_{};
};

void store_logistic(const float* values, Extent extent, std::uint8_t* out, int row_bytes) {
  static const LogisticTable kLogistic;
  const int row = extent.width * extent.channels;
  for (int y = 0; y < extent.height; ++y, values += row, out += row_bytes) {
    std::transform(values, values + row, out, std::cref(kLogistic));
  }
}

}  // namespace

Network::Network(const NetworkSpec& spec, const PackedNetwork& packed, const Kernels& kernels)
    : spec_(&spec),
      packed_(&packed),
      kernels_(&kernels),
      bytes_(spec.layers.size()),
      floats_(spec.layers.size()) {}

NetworkOutput Network::run(const float* input, int height, int width) {
  const Extent extent{height, width, 1};
  return spec_->is_int8() ? run_int8(input, extent) : run_float(input, extent);
}

NetworkOutput Network::run_float(const float* input, Extent extent) {
  for (std::size_t i = 0; i < spec_->layers.size(); ++i) {
    const LayerSpec& layer = spec_->layers[i];
    const Extent next = layer.shape.output_extent(extent);
    run_float_layer(layer, input, extent, grow(floats_[i], next.size()));
    input = floats_[i].data();
    extent = next;
  }
  return {input, extent};
}

Network::Plane Network::input_plane(std::size_t layer, Extent extent) {
  const int padding = spec_->layers[layer].shape.padding;
  const int row_bytes = (extent.width + 2 * padding) * extent.channels;
  // A row of the kernel is read in whole groups, so the last one can overhang.
  const int size = (extent.height + 2 * padding) * row_bytes + kGroup;
  std::uint8_t* padded = grow(bytes_[layer], size, layer == 0 ? kInputZeroPoint : 0);
  return {padded, padded + std::ptrdiff_t{padding} * (row_bytes + extent.channels), row_bytes};
}

NetworkOutput Network::run_int8(const float* input, Extent extent) {
  Plane plane = input_plane(0, extent);
  kernels_->quantise(input, extent.width, extent.height, spec_->input_scale, plane.inside,
                     plane.row_bytes);
  for (std::size_t i = 0;; ++i) {
    const LayerSpec& layer = spec_->layers[i];
    const PackedLayer& packed = (*packed_)[i];
    extent = layer.shape.output_extent(extent);
    extent.channels = packed.channels;
    const bool is_last = layer.activation == Activation::kLinear;
    const bool to_bytes = layer.activation == Activation::kRectified;
    const Plane next = is_last ? Plane{} : input_plane(i + 1, extent);
    float* floats = to_bytes ? nullptr : grow(floats_[i], extent.size());
    kernels_->run_layer({
        .input = plane.padded,
        .input_row_bytes = plane.row_bytes,
        .input_pixel_bytes = packed.input_channels,
        .stride = layer.shape.stride,
        .kernel_rows = layer.shape.kernel,
        .groups_per_row = packed.groups_per_row,
        .chains_fit = packed.chains_fit,
        .weights = packed.weights.data(),
        .scales = packed.scales.data(),
        .biases = packed.biases.data(),
        .height = extent.height,
        .width = extent.width,
        .channels = extent.channels,
        .output_row_values = to_bytes ? next.row_bytes : extent.width * extent.channels,
        .bytes = to_bytes ? next.inside : nullptr,
        .floats = floats,
    });
    if (is_last) return {floats, extent};
    if (!to_bytes) store_logistic(floats, extent, next.inside, next.row_bytes);
    plane = next;
  }
}

}  // namespace freckle
