#include "network.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "float_layer.h"
#include "freckle/error.h"
#include "tests/runtime/kernel_paths.h"
#include "tests/support/random_model.h"

namespace freckle::testing {
namespace {

std::vector<float> random_input(Extent extent) {
  std::vector<float> input;
  for (const int byte : random_bytes(extent.size(), 7)) input.push_back((byte - 128) / 30.0F);
  return input;
}

// A plain convolution in 64 bits. Positions outside the input hold `outside`.
std::vector<std::int64_t> integer_sums(const LayerSpec& layer, const std::vector<int>& input,
                                       Extent extent, int outside) {
  const LayerShape& s = layer.shape;
  const Extent out = s.output_extent(extent);
  std::vector<std::int64_t> sums(out.size());
  for (int i = 0; i < out.size(); ++i) {
    const int pixel = i / s.outputs;
    for (int j = 0; j < s.fan_in(); ++j) {
      const int y = pixel / out.width * s.stride - s.padding + j / s.inputs / s.kernel;
      const int x = pixel % out.width * s.stride - s.padding + j / s.inputs % s.kernel;
      const bool inside = y >= 0 && y < extent.height && x >= 0 && x < extent.width;
      sums[i] += layer.int8_weights[i % s.outputs * s.fan_in() + j] *
                 (inside ? input[(y * extent.width + x) * s.inputs + j % s.inputs] : outside);
    }
  }
  return sums;
}

std::vector<float> run(const NetworkSpec& spec, const std::vector<float>& input, Extent extent,
                       KernelPath path) {
  const PackedNetwork packed = pack_network(spec, kernels_for(path));
  Network network(spec, packed, kernels_for(path));
  const NetworkOutput output = network.run(input.data(), extent.height, extent.width);
  std::vector<float> values;
  for (int y = 0; y < output.extent.height; ++y) {
    for (int x = 0; x < output.extent.width; ++x) {
      std::copy_n(output.at(y, x), spec.layers.back().shape.outputs, std::back_inserter(values));
    }
  }
  return values;
}

// Scales that are powers of two make every float step exact, so the reference is whole numbers.
void expect_exact(NetworkSpec spec, Extent extent, const std::vector<float>& input,
                  KernelPath path) {
  constexpr int kDivisor = 256;
  for (LayerSpec& layer : spec.layers) {
    std::fill(layer.scales.begin(), layer.scales.end(), 1.0F / kDivisor);
    std::fill(layer.biases.begin(), layer.biases.end(), 3.0F);
  }
  spec.input_scale = 16;
  const std::vector<float> actual = run(spec, input, extent, path);

  std::vector<int> values(input.size());
  std::transform(input.begin(), input.end(), values.begin(), [](float v) {
    return std::clamp(static_cast<int>(std::floor(v * 16 + 0.5F)), -64, 63);
  });
  std::vector<float> expected;
  for (const LayerSpec& layer : spec.layers) {
    const std::vector<std::int64_t> sums = integer_sums(layer, values, extent, 0);
    values.clear();
    expected.clear();
    for (const std::int64_t sum : sums) {
      expected.push_back(static_cast<float>(sum) / kDivisor + 3);
      values.push_back(std::clamp(static_cast<int>(std::floor(expected.back() + 0.5F)), 0, 127));
    }
    extent = layer.shape.output_extent(extent);
  }
  EXPECT_EQ(actual, expected);
}

FRECKLE_ON_EVERY_PATH(Int8Network);

TEST_P(Int8Network, GivesTheIntegersOfAPlainConvolution) {
  const std::vector<std::pair<Extent, std::vector<LayerShape>>> cases = {
      {{16, 16, 1}, {{1, 16, 4, 2, 1}, {16, 32, 3, 2, 1}, {32, 48, 3, 2, 1}, {48, 46, 2}}},
      {{20, 20, 1}, {{1, 32, 4, 2, 1}, {32, 48, 3, 2, 1}, {48, 64, 3, 2, 1}, {64, 46, 3}}},
      {{13, 23, 1}, {{1, 7, 5, 2}, {7, 20, 3}, {20, 5, 1}}},
      {{9, 9, 1}, {{1, 100, 9}, {100, 130, 1}, {130, 30, 1}}},
      {{5, 5, 1}, {{1, 3, 3, 1, 1}, {3, 1, 3, 1, 1}}}};
  for (const auto& [extent, shapes] : cases) {
    expect_exact(random_network(shapes, Activation::kRectified), extent, random_input(extent),
                 GetParam());
  }
}

TEST_P(Int8Network, DoesNotSaturateOnTheLargestProducts) {
  const Extent extent{8, 8, 1};
  for (const std::int8_t weight : {-128, 127}) {
    NetworkSpec spec = random_network({{1, 64, 8}, {64, 16, 1}}, Activation::kRectified);
    std::fill(spec.layers[0].int8_weights.begin(), spec.layers[0].int8_weights.end(), 127);
    std::fill(spec.layers[1].int8_weights.begin(), spec.layers[1].int8_weights.end(), weight);
    expect_exact(spec, extent, std::vector<float>(extent.size(), 100), GetParam());
  }
}

bool chains_fit(const NetworkSpec& spec, std::size_t layer) {
  return pack_network(spec, kernels_for(KernelPath::kPortable)).at(layer).chains_fit;
}

TEST_P(Int8Network, GivesThoseIntegersTooWhenItSumsChainsIn16Bits) {
  const Extent extent{20, 20, 1};
  NetworkSpec spec = random_network(
      {{1, 32, 4, 2, 1}, {32, 48, 3, 2, 1}, {48, 20, 3, 2, 1}, {20, 70, 3}, {70, 5, 1}},
      Activation::kRectified);
  for (LayerSpec& layer : spec.layers) {
    for (std::int8_t& weight : layer.int8_weights) weight /= 4;
  }
  for (std::size_t layer = 0; layer < 4; ++layer) ASSERT_TRUE(chains_fit(spec, layer));
  expect_exact(spec, extent, random_input(extent), GetParam());
}

TEST_P(Int8Network, SumsChainsIn16BitsOnlyIfTheLargestInputsCannotOverflowThem) {
  const Extent extent{8, 8, 1};
  for (const int sign : {-1, 1}) {
    for (const int excess : {0, 1}) {
      NetworkSpec spec =
          random_network({{1, 16, 8}, {16, 16, 1}, {16, 16, 1}}, Activation::kRectified);
      std::ranges::fill(spec.layers[0].int8_weights, 127);
      std::vector<std::int8_t>& weights = spec.layers[1].int8_weights;
      std::ranges::fill(weights, 0);
      weights[18] = weights[23] = static_cast<std::int8_t>(sign * 127);
      weights[30] = static_cast<std::int8_t>(sign * (kMostChainReach - 2 * 127 + excess));
      EXPECT_EQ(chains_fit(spec, 1), excess == 0);
      expect_exact(spec, extent, std::vector<float>(extent.size(), 100), GetParam());
    }
  }
}

TEST_P(Int8Network, GivesThePortablePathsBitsWithRoundedScales) {
  const Extent extent{12, 12, 1};
  for (const Activation hidden : {Activation::kRectified, Activation::kLogistic}) {
    const NetworkSpec spec = random_network({{1, 24, 4, 2, 1}, {24, 40, 6}, {40, 30, 1}}, hidden);
    EXPECT_EQ(run(spec, random_input(extent), extent, GetParam()),
              run(spec, random_input(extent), extent, KernelPath::kPortable));
  }
}

TEST(FloatLayer, AgreesWithAPlainConvolution) {
  const Extent extent{7, 9, 1};
  LayerSpec layer = random_network({{1, 5, 5, 2, 2}}, Activation::kLinear).layers[0];
  layer.weights.assign(layer.int8_weights.begin(), layer.int8_weights.end());
  const std::vector<std::uint8_t> bytes = random_bytes(extent.size(), 3);
  const std::vector<float> input(bytes.begin(), bytes.end());
  std::vector<float> output(layer.shape.output_extent(extent).size());
  run_float_layer(layer, input.data(), extent, output.data());
  const auto sums = integer_sums(layer, {bytes.begin(), bytes.end()}, extent, 0);
  EXPECT_EQ(output, std::vector<float>(sums.begin(), sums.end()));
}

TEST(KernelPaths, AreFoundByNameAndRefusedWithTheChoices) {
  for (const KernelPath path : supported_kernel_paths()) {
    EXPECT_EQ(kernel_path_named(name_of(path)), path);
  }
  try {
    kernel_path_named("mmx");
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("portable"), std::string::npos);
  }
}

}  // namespace
}  // namespace freckle::testing
