#include "float_layer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace freckle {
namespace {

// In interleaved parts, which the compiler may vectorise.
float dot_product(const float* a, const float* b, int count) {
  constexpr int kParts = 16;
  std::array<float, kParts> parts{};
  int i = 0;
  for (; i + kParts <= count; i += kParts) {
    for (int part = 0; part < kParts; ++part) parts[part] += a[i + part] * b[i + part];
  }
  return std::inner_product(a + i, a + count, b + i, std::reduce(parts.begin(), parts.end()));
}

float activate(Activation activation, float x) {
  if (activation == Activation::kRectified) return std::max(x, 0.0F);
  return activation == Activation::kLogistic ? logistic(x) : x;
}

}  // namespace

float logistic(float x) { return 1 / (1 + std::exp(-x)); }

float logit(float probability) { return std::log(probability / (1 - probability)); }

void run_float_layer(const LayerSpec& layer, const float* input, Extent extent, float* output) {
  const LayerShape& shape = layer.shape;
  const Extent out = shape.output_extent(extent);
  for (int pixel = 0; pixel < out.height * out.width; ++pixel) {
    const int top = pixel / out.width * shape.stride - shape.padding;
    const int left = pixel % out.width * shape.stride - shape.padding;
    const int first = std::max(left, 0);
    const int run = (std::min(left + shape.kernel, extent.width) - first) * shape.inputs;
    for (int unit = 0; unit < shape.outputs; ++unit) {
      float sum = layer.biases[unit];
      for (int y = std::max(top, 0); y < std::min(top + shape.kernel, extent.height); ++y) {
        const int weight = ((unit * shape.kernel + y - top) * shape.kernel + first - left);
        const int value = (y * extent.width + first) * shape.inputs;
        sum +=
            dot_product(&layer.weights[std::size_t{1} * weight * shape.inputs], input + value, run);
      }
      *output++ = activate(layer.activation, sum);
    }
  }
}

}  // namespace freckle
