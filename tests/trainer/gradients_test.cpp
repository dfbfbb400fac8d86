// Every derivative in the trainer, against finite differences or an exact sum.
#include <gtest/gtest.h>

#include <functional>

#include "float_layer.h"
#include "trainer/learning/task.h"
#include "trainer/nets/net.h"
#include "trainer/nets/rbm.h"

namespace freckle::train {
namespace {

class GradientRecorder final : public Optimiser {
 public:
  void prepare(Parameter& parameter) const override { parameter.velocity = 0 * parameter.value; }
  void begin_step(int /*step*/) override {}

  static const Matrix& of(const Parameter& parameter) { return parameter.velocity; }

 private:
  void move(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) override {
    std::copy(gradient.begin(), gradient.end(), parameter.velocity.data() + first);
  }
};

Matrix normal(int rows, int cols, int seed) {
  Matrix values(rows, cols);
  Random(seed).fill_normal(span_of(values));
  return values;
}

// Compares each parameter's gradient with the slope of the cost along a few random directions.
void expect_gradients(const std::vector<Parameter*>& parameters,
                      const std::function<double(Optimiser*)>& cost, float step, float tolerance) {
  GradientRecorder recorder;
  for (Parameter* parameter : parameters) recorder.prepare(*parameter);
  cost(&recorder);
  for (int index = 0; Parameter * parameter : parameters) {
    const Matrix start = parameter->value;
    const Matrix& gradient = GradientRecorder::of(*parameter);
    for (int seed = 0; seed < 3; ++seed) {
      Matrix direction = normal(start.rows(), start.cols(), seed);
      direction /= direction.matrix().norm();
      const auto cost_at = [&](float distance) {
        parameter->value = start + distance * direction;
        parameter->refresh();
        return cost(nullptr);
      };
      const double slope = (cost_at(step) - cost_at(-step)) / (2 * step);
      // A cost is good to a few float roundings, which the step magnifies.
      const double rounding = 1e-6 * (1 + std::abs(cost_at(0))) / step;
      const double typical = gradient.matrix().norm() / std::sqrt(gradient.size());
      EXPECT_NEAR((gradient * direction).sum(), slope, tolerance * typical + rounding) << index;
    }
    ++index;
  }
}

NetworkSpec small_network(const std::vector<LayerShape>& shapes, Activation hidden) {
  NetworkSpec network;
  for (const LayerShape& shape : shapes) {
    network.layers.push_back(
        random_layer(shape, &shape == &shapes.back() ? Activation::kLinear : hidden,
                     1 / std::sqrt(1.0F * shape.fan_in()), Random(shape.outputs)));
  }
  return network;
}

const std::vector<LayerShape> kConvolutional = {
    {1, 5, 4, 2, 1}, {5, 7, 3, 2, 1}, {7, 70, 2}, {70, 3}};

void expect_net_gradients(NetOptions options) {
  options.precision = Precision::kFloat32;
  Net net(small_network(kConvolutional, Activation::kLogistic), 8, options);
  Matrix inputs = normal(6, 64, 1);
  const Matrix weights = normal(6, 3, 2);
  const auto cost = [&](Optimiser* optimiser) {
    Random same_masks(3);
    const double sum = (net.forward(inputs, &same_masks) * weights).cast<double>().sum();
    Matrix gradient = weights;
    if (optimiser != nullptr) net.learn(gradient, *optimiser);
    return sum;
  };
  expect_gradients(net.parameters(), cost, 0.01F, 0.01F);
}

TEST(Backpropagation, MatchesFiniteDifferencesWithDropoutAndGains) {
  expect_net_gradients(
      {.keep_input = 0.8F, .keep_hidden = 0.5F, .first_gain = 3, .output_gain = 2});
}

TEST(Backpropagation, MatchesFiniteDifferencesThroughBatchNorm) {
  expect_net_gradients({.batch_norm = true});
}

TEST(Backpropagation, MatchesFiniteDifferencesThroughARectifier) {
  Parameter inputs{normal(4, 9, 1)};
  inputs.value += 0.1F * inputs.value.sign();  // No step may cross the corner.
  const Matrix weights = normal(4, 9, 2);
  const auto layer = make_activation(Activation::kRectified);
  const auto cost = [&](Optimiser* optimiser) {
    Matrix values = inputs.value;
    Matrix gradient = weights;
    const float sum = (layer->forward(values, nullptr) * weights).sum();
    if (optimiser != nullptr)
      optimiser->update(inputs, span_of(layer->backward(gradient, *optimiser)));
    return sum;
  };
  expect_gradients({&inputs}, cost, 0.05F, 0.01F);
}

TEST(Net, FoldsIntoTheRuntimesFormWithTheSameOutputs) {
  Net net(
      small_network(kConvolutional, Activation::kRectified), 8,
      {.batch_norm = true, .first_gain = 3, .output_gain = 2, .precision = Precision::kFloat32});
  Matrix inputs = 2 + 3 * normal(6, 64, 1);
  Random random(1);
  for (int i = 0; i < 30; ++i) net.forward(inputs, &random);  // Moves the running statistics.
  std::vector<float> values(inputs.row(0).begin(), inputs.row(0).end());
  Extent extent{8, 8, 1};
  for (const LayerSpec& layer : net.spec().layers) {
    std::vector<float> next(layer.shape.output_extent(extent).size());
    run_float_layer(layer, values.data(), extent, next.data());
    extent = layer.shape.output_extent(extent);
    values = next;
  }
  const Matrix& outputs = net.forward(inputs);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(values[i], outputs(0, i), 1e-4);
}

TEST(Net, GivesNearlyTheSameOutputsInItsFastestPrecision) {
  const NetworkSpec spec = small_network(kConvolutional, Activation::kRectified);
  Matrix inputs = normal(6, 64, 1);
  const Matrix exact = Net(spec, 8, {.precision = Precision::kFloat32}).forward(inputs);
  const Matrix fast = Net(spec, 8, {}).forward(inputs);
  // Four layers each round two factors to 8 bits.
  EXPECT_LT((fast - exact).abs().maxCoeff(), 8 * exact.abs().maxCoeff() / 256);
}

TEST(DenoisingScoreMatching, MatchesFiniteDifferences) {
  GaussianRbm rbm({9, 4}, Activation::kLogistic, 0.4F, Random(1), Precision::kFloat32);
  rbm.weights.parameter.value = 0.1F * normal(4, 9, 2);
  rbm.weights.parameter.refresh();
  const Matrix data = 0.3F * normal(5, 9, 3);
  const auto cost = [&](Optimiser* optimiser) {
    Random same_noise(4);
    return rbm.learn(data, same_noise, optimiser);
  };
  expect_gradients(rbm.parameters(), cost, 0.005F, 0.01F);
}

// The bits of `state`, as a row.
Row bits(int state, int count) {
  return Row::NullaryExpr(count,
                          [=](Eigen::Index i) { return static_cast<float>(state >> i & 1); });
}

// Minus the mean log-likelihood, by summing equation 1 over every state.
double exact_cost(const BinaryRbm& rbm, const Matrix& data) {
  const Matrix& w = rbm.weights.parameter.value;
  const auto weight_of = [&](const Row& v) {
    double sum = 0;
    for (int state = 0; state < 1 << w.rows(); ++state) {
      const Row h = bits(state, static_cast<int>(w.rows()));
      sum += std::exp(double{((h.matrix() * w.matrix()).array() * v).sum()} +
                      (v * rbm.visible_bias.value).sum() + (h * rbm.hidden_bias.value).sum());
    }
    return sum;
  };
  double partition = 0;
  for (int state = 0; state < 1 << w.cols(); ++state) {
    partition += weight_of(bits(state, static_cast<int>(w.cols())));
  }
  double cost = 0;
  for (Eigen::Index i = 0; i < data.rows(); ++i)
    cost -= std::log(weight_of(data.row(i)) / partition);
  return cost / data.rows();
}

TEST(ContrastiveDivergence, ApproachesTheExactGradientOfATinyRbm) {
  BinaryRbm rbm({4, 3}, 12, Random(1), Precision::kFloat32);
  rbm.weights.parameter.value = 0.4F * normal(3, 4, 2);
  rbm.weights.parameter.refresh();
  rbm.visible_bias.value = normal(1, 4, 3);
  Matrix data(3, 4);
  data << bits(0b0011, 4), bits(0b0111, 4), bits(0b1001, 4);
  const Matrix chains = data.replicate(2000, 1);
  const auto cost = [&](Optimiser* optimiser) {
    Random random(4);
    if (optimiser != nullptr) rbm.learn(chains, random, optimiser);
    return exact_cost(rbm, data);
  };
  // 6000 chains leave a sampling error of about 0.004, beside gradients of about 0.15.
  expect_gradients(rbm.parameters(), cost, 0.01F, 0.1F);
}

TEST(NesterovMomentum, FollowsEquations13And14) {
  constexpr float kMu = 0.6F;
  constexpr float kRate = 0.1F;
  const auto optimiser = make_optimiser({.rate = kRate, .momentum = kMu, .final_momentum = kMu}, 1);
  Parameter stored{Row::Constant(1, 2)};
  optimiser->prepare(stored);
  float theta = 2;
  float velocity = 0;
  for (int step = 0; step < 5; ++step) {  // On theta^2 / 2, whose gradient is theta.
    optimiser->begin_step(step);
    optimiser->update(stored, span_of(Matrix(stored.value)));
    velocity = kMu * velocity - kRate * (theta + kMu * velocity);
    theta += velocity;
    EXPECT_NEAR(stored.value(0, 0), theta + kMu * velocity, 1e-5);
  }
}

void expect_task_gradients(const Task& task, const Matrix& target, int first, int end) {
  Parameter outputs{0.3F * normal(1, task.output_count(), 5)};
  Parameter checked{outputs.value.middleCols(first, end - first)};
  const auto cost = [&](Optimiser* optimiser) {
    outputs.value.middleCols(first, end - first) = checked.value;
    Matrix gradient = 0 * outputs.value;
    const float total =
        task.judge(span_of(outputs.value), span_of(target), span_of(gradient)).total;
    if (optimiser != nullptr)
      optimiser->update(checked, span_of(gradient).subspan(first, end - first));
    return total;
  };
  expect_gradients({&checked}, cost, 0.01F, 0.01F);
}

TEST(Losses, MatchFiniteDifferencesAndIgnoreMissingLabels) {
  for (const Loss loss : {Loss::kGaussian, Loss::kDistance}) {
    StageLayout layout{.keypoints = {0, 1, 2}, .has_score = true};
    const auto task = make_stage_task(layout, false, {.loss = loss, .ibug_weight = 1});
    Matrix target = normal(1, task->output_count(), 6);
    target.middleCols(2, 2) = kUnlabelled.x;
    target(0, layout.score_index()) = 1;
    expect_task_gradients(*task, target, 0, task->output_count());
  }
  const StageLayout with_errors{.keypoints = {0, 1, 2}, .has_errors = true};
  expect_task_gradients(*make_stage_task(with_errors, false, {.loss = Loss::kDistance}),
                        3 * normal(1, 9, 7), with_errors.first_error(), 9);
  const StageLayout whole{.keypoints = {0},
                          .points = {8, kLeftPupil},
                          .has_rotation = true,
                          .values = {kGazeYaw, kGazePitch}};
  expect_task_gradients(*make_stage_task(whole, true, {.loss = Loss::kDistance}),
                        3 * normal(1, whole.output_count(), 8), 0, whole.output_count());
  expect_task_gradients(*make_finder_task({16, 4}, 12), Row::Ones(5), 0, 5);
}

}  // namespace
}  // namespace freckle::train
