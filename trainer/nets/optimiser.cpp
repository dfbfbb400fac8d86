#include "trainer/nets/optimiser.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace freckle::train {
namespace {

// Equations 13 and 14. What is stored is theta + mu x velocity, the point at which the next
// gradient is taken, so that a step needs no second copy of the weights.
class NesterovMomentum final : public Optimiser {
 public:
  NesterovMomentum(const Schedule& schedule, int steps_per_epoch)
      : schedule_(schedule), steps_per_epoch_(steps_per_epoch) {}

  void prepare(Parameter& parameter) const override {
    parameter.velocity.setZero(parameter.value.rows(), parameter.value.cols());
  }

  void begin_step(int step) override {
    const int epoch = std::min(step / steps_per_epoch_, schedule_.momentum_epochs);
    momentum_ = std::lerp(schedule_.momentum, schedule_.final_momentum,
                          static_cast<float>(epoch) / schedule_.momentum_epochs);
  }

 private:
  void move(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) override {
    const float mu = momentum_;
    const float rate = schedule_.rate;
    const float l1 = parameter.factor ? schedule_.l1 : 0;
    float* theta = parameter.value.data() + first;
    float* velocity = parameter.velocity.data() + first;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      const float descent = rate * (gradient[i] + std::copysign(l1, theta[i]));
      velocity[i] = mu * velocity[i] - descent;
      theta[i] += mu * velocity[i] - descent;
    }
  }

  Schedule schedule_;
  int steps_per_epoch_;
  float momentum_ = 0;
};

// Loshchilov and Hutter (2019).
class AdamW : public Optimiser {
 public:
  AdamW(const Schedule& schedule, int steps_per_epoch)
      : schedule_(schedule), steps_(1.0F * schedule.epochs * steps_per_epoch) {}

  void prepare(Parameter& parameter) const override {
    parameter.velocity.setZero(parameter.value.rows(), parameter.value.cols());
    parameter.mean_square = parameter.velocity;
  }

  void begin_step(int step) override {
    const float count = step + 1.0F;
    const float warm_up = std::min(1.0F, count / (kWarmUpShare * steps_));
    rate_ =
        schedule_.rate * warm_up * (1 + std::cos(std::numbers::pi_v<float> * step / steps_)) / 2;
    unbias_ = std::sqrt(1 - std::pow(kSquareMemory, count)) / (1 - std::pow(kMeanMemory, count));
  }

 protected:
  static constexpr float kMeanMemory = 0.9F;

  [[nodiscard]] float rate() const { return rate_; }
  [[nodiscard]] float kept_by_decay() const { return 1 - rate_ * schedule_.weight_decay; }

  void move(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) override {
    const float rate = rate_ * unbias_;
    const float kept = parameter.factor ? kept_by_decay() : 1;
    float* theta = parameter.value.data() + first;
    float* mean = parameter.velocity.data() + first;
    float* square = parameter.mean_square.data() + first;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      mean[i] += (1 - kMeanMemory) * (gradient[i] - mean[i]);
      square[i] += (1 - kSquareMemory) * (gradient[i] * gradient[i] - square[i]);
      theta[i] = kept * theta[i] - rate * mean[i] / (std::sqrt(square[i]) + 1e-8F);
    }
  }

 private:
  static constexpr float kSquareMemory = 0.995F;
  static constexpr float kWarmUpShare = 0.02F;

  Schedule schedule_;
  float steps_;
  float rate_ = 0;
  float unbias_ = 1;
};

using Dense = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Brings every singular value near 1, by Newton and Schulz's iteration. It runs on the rows' Gram
// matrix, which is small.
Dense orthogonalised(const Dense& rows) {
  constexpr int kIterations = 4;
  Dense gram = rows * rows.transpose();
  const float size = std::max(gram.norm(), 1e-30F);
  gram /= size;
  Dense total = Dense::Identity(gram.rows(), gram.cols()) / std::sqrt(size);
  for (int i = 0; i < kIterations; ++i) {
    Dense step = 2.0315F * (gram * gram) - 4.775F * gram;
    step.diagonal().array() += 3.4445F;
    total = step * total;
    if (i + 1 < kIterations) gram = step * gram * step;
  }
  return total * rows;
}

// Jordan and others (2024): a hidden layer's momentum is orthogonalised, so that its rare
// directions learn as fast as its common ones. The rest is AdamW's, and steps are of the size of
// AdamW's.
class Muon final : public AdamW {
 public:
  using AdamW::AdamW;

 private:
  void move(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) override {
    if (!parameter.is_hidden) return AdamW::move(parameter, gradient, first);
    const Eigen::Index inputs = parameter.value.cols();
    const Eigen::Index units = std::ssize(gradient) / inputs;
    const Matrix slope = Eigen::Map<const Matrix>(gradient.data(), units, inputs);
    auto mean = parameter.velocity.middleRows(first / inputs, units);
    mean += (1 - kMeanMemory) * (slope - mean);
    const Dense direction = orthogonalised(mean + (1 - kMeanMemory) * (slope - mean));
    const float step = rate() * 0.2F * std::sqrt(static_cast<float>(std::max(units, inputs)));
    auto theta = parameter.value.middleRows(first / inputs, units);
    theta = kept_by_decay() * theta - step * direction.array();
  }
};

}  // namespace

void Optimiser::update(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) {
  move(parameter, gradient, first);
  if (parameter.factor) {
    parameter.factor->store(first, span_of(parameter.value).subspan(first, gradient.size()));
  }
}

std::unique_ptr<Optimiser> make_optimiser(const Schedule& schedule, int steps_per_epoch) {
  if (schedule.method == Method::kMuon) return std::make_unique<Muon>(schedule, steps_per_epoch);
  if (schedule.method == Method::kAdamW) return std::make_unique<AdamW>(schedule, steps_per_epoch);
  return std::make_unique<NesterovMomentum>(schedule, steps_per_epoch);
}

}  // namespace freckle::train
