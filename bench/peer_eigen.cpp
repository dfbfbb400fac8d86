#include <benchmark/benchmark.h>

#include <Eigen/Core>
#include <cmath>
#include <cstdint>

#include "bench/peers.h"

namespace freckle::bench {
namespace {

using Weights = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace

Work eigen_layer(const LayerShape& shape, Extent input) {
  const Extent output = shape.output_extent(input);
  const int pixels = output.height * output.width;
  return [weights = Eigen::MatrixXf::Random(shape.outputs, shape.fan_in()).eval(),
          patches = Eigen::MatrixXf::Random(shape.fan_in(), pixels).eval(),
          sums = Eigen::MatrixXf(shape.outputs, pixels)]() mutable {
    sums.noalias() = weights * patches;
    benchmark::DoNotOptimize(sums.data());
  };
}

Work eigen_dense_network(const NetworkSpec& network) {
  std::vector<Weights> weights;
  std::vector<Eigen::VectorXf> values{Eigen::VectorXf::Random(network.layers[0].shape.fan_in())};
  for (const LayerShape& shape : shapes_of(network)) {
    weights.emplace_back(Weights::Random(shape.outputs, shape.fan_in()) /
                         std::sqrt(static_cast<float>(shape.fan_in())));
    values.emplace_back(shape.outputs);
  }
  return [weights, values]() mutable {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      values[i + 1].noalias() = weights[i] * values[i];
      if (i + 1 < weights.size()) values[i + 1] = values[i + 1].array().logistic();
    }
    benchmark::DoNotOptimize(values.back().data());
  };
}

Work read_bytes(std::size_t count) {
  // Several streams at once come from the cache faster than one.
  const auto rows = static_cast<Eigen::Index>(count / sizeof(int) / 4 / 16 * 16);
  return [words = Eigen::ArrayX4i::Ones(rows, 4).eval()] {
    benchmark::DoNotOptimize((words.col(0) + words.col(1) + words.col(2) + words.col(3)).sum());
  };
}

}  // namespace freckle::bench
