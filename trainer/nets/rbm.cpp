#include "trainer/nets/rbm.h"

#include <utility>

#include "trainer/nets/layers.h"

namespace freckle::train {
namespace {

// The paper gives no starting values. The Gaussian RBM's are those of Pylearn2, which it used.
constexpr float kGaussianWeightReach = 0.005F;
constexpr float kGaussianHiddenBias = -2;
constexpr float kBinaryWeightDeviation = 0.01F;

Matrix uniform_weights(const LayerShape& shape, Random random) {
  Matrix weights(shape.outputs, shape.fan_in());
  random.fill_uniform(span_of(weights));
  return kGaussianWeightReach * (2 * weights - 1);
}

Matrix normal_weights(const LayerShape& shape, Random random) {
  Matrix weights(shape.outputs, shape.fan_in());
  random.fill_normal(span_of(weights));
  return kBinaryWeightDeviation * weights;
}

}  // namespace

Rbm::Rbm(const LayerShape& shape, Activation hidden, float gain, Matrix start, Precision precision)
    : weights({shape.fan_in(), shape.outputs}, {1, 1, shape.fan_in()}, std::move(start), precision),
      hidden_bias{Row::Zero(shape.outputs)},
      visible_bias{Row::Zero(shape.fan_in())},
      hidden_units(hidden),
      gain(gain),
      shape_(shape),
      factor_(precision) {}

LayerSpec Rbm::layer() const {
  LayerSpec layer{shape_, hidden_units};
  for (const float w : span_of(weights.parameter.value)) layer.weights.push_back(gain * w);
  for (const float a : span_of(hidden_bias.value)) layer.biases.push_back(gain * a);
  return layer;
}

// Equations 2 and 10.
void Rbm::hidden_given(const Matrix& visible, Matrix& hidden) {
  weights.up(factor_ = visible, hidden);
  for_each_row(hidden, [&](auto i) { hidden.row(i) = gain * (hidden.row(i) + hidden_bias.value); });
  activate(hidden_units, hidden);
}

void Rbm::reconstruct(const Matrix& hidden, Matrix& visible) {
  weights.down(factor_ = hidden, visible);
  for_each_row(visible, [&](auto i) { visible.row(i) += visible_bias.value; });
}

void Rbm::learn_weights(const Matrix& v1, const Matrix& h1, const Matrix& v2, const Matrix& h2,
                        Optimiser& optimiser) {
  both_visible_.resize(2 * v1.rows(), v1.cols());
  both_hidden_.resize(2 * h1.rows(), h1.cols());
  both_visible_ << v1, v2;
  both_hidden_ << h1, h2;
  weights.learn(factor_ = both_visible_, both_hidden_, optimiser);
}

GaussianRbm::GaussianRbm(const LayerShape& shape, Activation hidden, float sigma, Random random,
                         Precision precision)
    : Rbm(shape, hidden, 1 / (sigma * sigma), uniform_weights(shape, random), precision),
      sigma_(sigma),
      error_factor_(precision) {
  if (hidden == Activation::kLogistic) hidden_bias.value.setConstant(kGaussianHiddenBias / gain);
}

// Equation 7, as a mean over the visible units. The model's score is (r(u) - u) / sigma^2 (equation
// 12) and the corruption's is (v - u) / sigma^2 (equation 8), so they differ by (r(u) - v) /
// sigma^2.
float GaussianRbm::denoising_score_matching(const Matrix& clean, Random& random,
                                            Optimiser* optimiser) {
  noisy_.resizeLike(clean);
  random.fill_normal(span_of(noisy_));
  noisy_ = clean + sigma_ * noisy_;
  hidden_given(noisy_, hidden_);
  reconstruct(hidden_, error_);
  error_ = gain * (error_ - clean);
  const float cost = error_.square().mean();
  if (optimiser == nullptr) return cost;

  error_ *= 2 * gain / error_.size();  // Now the gradient of the reconstruction.
  weights.up(error_factor_ = error_, hidden_gradient_);
  multiply_by_slope(hidden_units, hidden_, hidden_gradient_);
  hidden_gradient_ *= gain;
  learn_weights(error_, hidden_, noisy_, hidden_gradient_, *optimiser);
  optimiser->update(hidden_bias, span_of(sum_rows(hidden_gradient_)));
  optimiser->update(visible_bias, span_of(sum_rows(error_)));
  return cost;
}

BinaryRbm::BinaryRbm(const LayerShape& shape, int gibbs_steps, Random random, Precision precision)
    : Rbm(shape, Activation::kLogistic, 1, normal_weights(shape, random), precision),
      gibbs_steps_(gibbs_steps) {}

// Equations 4 to 6. CD-1 leaves its reconstruction as probabilities, which lowers the noise. A
// longer chain is there to lower the bias, so it samples every step.
float BinaryRbm::contrastive_divergence(const Matrix& data, Random& random, Optimiser* optimiser) {
  hidden_given(data, data_hidden_);
  model_hidden_ = data_hidden_;
  float cost = 0;
  for (int step = 1; step <= gibbs_steps_; ++step) {
    sample_bernoulli(model_hidden_, random);
    reconstruct(model_hidden_, model_visible_);
    activate(Activation::kLogistic, model_visible_);  // Equation 3.
    if (step == 1) cost = (model_visible_ - data).square().mean();
    if (optimiser == nullptr) return cost;
    if (gibbs_steps_ > 1) sample_bernoulli(model_visible_, random);
    hidden_given(model_visible_, model_hidden_);
  }

  // The optimiser descends, so it gets the model's expectations less the data's.
  const float share = 1.0F / data.rows();
  model_hidden_ *= share;
  data_hidden_ *= -share;
  learn_weights(model_visible_, model_hidden_, data, data_hidden_, *optimiser);
  optimiser->update(hidden_bias, span_of(Row(sum_rows(model_hidden_) + sum_rows(data_hidden_))));
  optimiser->update(visible_bias,
                    span_of(Row(share * (sum_rows(model_visible_) - sum_rows(data)))));
  return cost;
}

void sample_bernoulli(Matrix& probabilities, Random& random) {
  const Random rows(random.next());
  for_each_row(probabilities, [&](auto i) {
    Row draws(probabilities.cols());
    rows.fork(i).fill_uniform(span_of(draws));
    probabilities.row(i) = (probabilities.row(i) - draws).ceil();
  });
}

}  // namespace freckle::train
