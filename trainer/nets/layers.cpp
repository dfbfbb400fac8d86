#include "trainer/nets/layers.h"

#include "trainer/nets/weights.h"

namespace freckle::train {
namespace {

// A row holds every pixel's channels in turn. These go between that and one value a channel, so
// that the passes over a batch run along whole rows.
Row for_every_pixel(const Row& channels, Eigen::Index size) {
  Row row(size);
  Eigen::Map<Matrix>(row.data(), size / channels.size(), channels.size()).rowwise() = channels;
  return row;
}

Row sum_pixels(const Row& row, Eigen::Index channels) {
  Row sum = Row::Zero(channels);
  for (Eigen::Index at = 0; at < row.size(); at += channels) sum += row.segment(at, channels);
  return sum;
}

Eigen::Map<const Matrix> matrix_of(const std::vector<float>& values, Eigen::Index rows) {
  return {values.data(), rows, static_cast<Eigen::Index>(values.size()) / rows};
}

std::vector<float> vector_of(const Matrix& values) {
  return {values.data(), values.data() + values.size()};
}

class Connections final : public Layer {
 public:
  Connections(const LayerSpec& start, Extent input, float gain, bool is_lowest, Precision precision)
      : weights_(start.shape, input, matrix_of(start.weights, start.shape.outputs) / gain,
                 precision),
        biases_{matrix_of(start.biases, 1) / gain},
        gain_(gain),
        is_lowest_(is_lowest),
        inputs_(precision) {
    weights_.parameter.is_hidden = start.activation != Activation::kLinear;
  }

  Matrix& forward(Matrix& values, Random* /*random*/) override {
    weights_.up(inputs_ = values, outputs_);
    const Row biases = for_every_pixel(biases_.value, outputs_.cols());
    for_each_row(outputs_, [&](auto i) { outputs_.row(i) = gain_ * (outputs_.row(i) + biases); });
    return outputs_;
  }

  Matrix& backward(Matrix& gradient, Optimiser& optimiser) override {
    if (gain_ != 1) gradient *= gain_;
    weights_.learn(inputs_, gradient, optimiser, is_lowest_ ? nullptr : &input_gradient_);
    optimiser.update(biases_, span_of(sum_pixels(sum_rows(gradient), biases_.value.size())));
    return input_gradient_;
  }

  void fold_into(NetworkSpec& network) const override {
    network.layers.push_back({.shape = weights_.shape(),
                              .weights = vector_of(gain_ * weights_.parameter.value),
                              .biases = vector_of(gain_ * biases_.value)});
  }

  std::vector<Parameter*> parameters() override { return {&weights_.parameter, &biases_}; }

 private:
  Weights weights_;
  Parameter biases_;
  float gain_;
  bool is_lowest_;
  Factor inputs_;
  Matrix outputs_;
  Matrix input_gradient_;
};

class BatchNorm final : public Layer {
 public:
  explicit BatchNorm(int channels)
      : channels_(channels),
        scale_{Row::Ones(channels)},
        shift_{Row::Zero(channels)},
        usual_mean_{Row::Zero(channels)},
        usual_variance_{Row::Ones(channels)} {}

  Matrix& forward(Matrix& values, Random* random) override {
    inputs_ = &values;
    mean_ = usual_mean_.value;
    Row variance = usual_variance_.value;
    if (random != nullptr) {
      mean_ = mean_of(sum_rows(values));
      const Row means = spread(mean_);
      variance =
          mean_of(sum_rows(values, [&](auto i) { return (values.row(i) - means).square(); }));
      usual_mean_.value += kForgetting * (mean_ - usual_mean_.value);
      usual_variance_.value += kForgetting * (variance - usual_variance_.value);
    }
    inverse_deviation_ = inverse_deviation(variance);
    const Row gain = scale_.value * inverse_deviation_;
    const Row gains = spread(gain);
    const Row offsets = spread(shift_.value - gain * mean_);
    outputs_.resizeLike(values);
    for_each_row(values, [&](auto i) { outputs_.row(i) = gains * values.row(i) + offsets; });
    return outputs_;
  }

  Matrix& backward(Matrix& gradient, Optimiser& optimiser) override {
    const Matrix& x = *inputs_;
    const Row mean_gradient = mean_of(sum_rows(gradient));
    const Row moment = mean_of(sum_rows(x, [&](auto i) { return gradient.row(i) * x.row(i); }));
    const Row covariance = (moment - mean_ * mean_gradient) * inverse_deviation_;

    const Row gain = scale_.value * inverse_deviation_;
    const Row pull = gain * covariance * inverse_deviation_;
    const Row gains = spread(gain);
    const Row pulls = spread(pull);
    const Row offsets = spread(pull * mean_ - gain * mean_gradient);
    for_each_row(
        x, [&](auto i) { gradient.row(i) = gains * gradient.row(i) - pulls * x.row(i) + offsets; });

    optimiser.update(scale_, span_of(Row(count() * covariance)));
    optimiser.update(shift_, span_of(Row(count() * mean_gradient)));
    return gradient;
  }

  void fold_into(NetworkSpec& network) const override {
    LayerSpec& layer = network.layers.back();
    const Row gain = scale_.value * inverse_deviation(usual_variance_.value);
    layer.weights = vector_of(matrix_of(layer.weights, channels_).colwise() * gain.transpose());
    layer.biases =
        vector_of((matrix_of(layer.biases, 1) - usual_mean_.value) * gain + shift_.value);
  }

  std::vector<Parameter*> parameters() override {
    return {&scale_, &shift_, &usual_mean_, &usual_variance_};
  }

 private:
  static constexpr float kForgetting = 0.02F;

  static Row inverse_deviation(const Row& variance) { return 1 / (variance + 1e-5F).sqrt(); }
  [[nodiscard]] float count() const { return static_cast<float>(inputs_->size()) / channels_; }
  [[nodiscard]] Row mean_of(const Row& sums) const { return sum_pixels(sums, channels_) / count(); }
  [[nodiscard]] Row spread(const Row& row) const { return for_every_pixel(row, inputs_->cols()); }

  int channels_;
  Parameter scale_;
  Parameter shift_;
  Parameter usual_mean_;
  Parameter usual_variance_;
  const Matrix* inputs_ = nullptr;
  Row mean_;
  Row inverse_deviation_;
  Matrix outputs_;
};

class Activate final : public Layer {
 public:
  explicit Activate(Activation activation) : activation_(activation) {}

  Matrix& forward(Matrix& values, Random* /*random*/) override {
    activate(activation_, values);
    outputs_ = &values;
    return values;
  }

  Matrix& backward(Matrix& gradient, Optimiser& /*optimiser*/) override {
    multiply_by_slope(activation_, *outputs_, gradient);
    return gradient;
  }

  void fold_into(NetworkSpec& network) const override {
    network.layers.back().activation = activation_;
  }

 private:
  Activation activation_;
  const Matrix* outputs_ = nullptr;
};

class Dropout final : public Layer {
 public:
  explicit Dropout(float keep) : keep_(keep) {}

  Matrix& forward(Matrix& values, Random* random) override {
    if (random == nullptr) return values;
    const Random rows(random->next());
    mask_.resizeLike(values);
    outputs_.resizeLike(values);
    for_each_row(values, [&, keep = keep_](auto i) {
      rows.fork(i).fill_uniform(span_of(mask_.row(i)));
      for (float& draw : span_of(mask_.row(i))) draw = draw < keep ? 1 / keep : 0;
      outputs_.row(i) = values.row(i) * mask_.row(i);
    });
    return outputs_;
  }

  Matrix& backward(Matrix& gradient, Optimiser& /*optimiser*/) override {
    for_each_row(gradient, [&](auto i) { gradient.row(i) *= mask_.row(i); });
    return gradient;
  }

  void fold_into(NetworkSpec& /*network*/) const override {}

 private:
  float keep_;
  Matrix mask_;
  Matrix outputs_;
};

}  // namespace

std::unique_ptr<Layer> make_connections(const LayerSpec& start, Extent input, float gain,
                                        bool is_lowest, Precision precision) {
  return std::make_unique<Connections>(start, input, gain, is_lowest, precision);
}

std::unique_ptr<Layer> make_batch_norm(int channels) {
  return std::make_unique<BatchNorm>(channels);
}

std::unique_ptr<Layer> make_activation(Activation activation) {
  return std::make_unique<Activate>(activation);
}

std::unique_ptr<Layer> make_dropout(float keep) { return std::make_unique<Dropout>(keep); }

void activate(Activation activation, Matrix& values) {
  for_each_row(values, [&](auto i) {
    if (activation == Activation::kRectified) values.row(i) = values.row(i).max(0);
    if (activation == Activation::kLogistic) values.row(i) = 1 / (1 + (-values.row(i)).exp());
  });
}

void multiply_by_slope(Activation activation, const Matrix& outputs, Matrix& gradient) {
  for_each_row(outputs, [&](auto i) {
    if (activation == Activation::kLogistic)
      gradient.row(i) *= outputs.row(i) * (1 - outputs.row(i));
    if (activation != Activation::kRectified) return;
    const std::span<const float> y = span_of(outputs.row(i));
    float* g = gradient.row(i).data();
    for (std::size_t j = 0; j < y.size(); ++j) g[j] *= y[j] > 0 ? 1.0F : 0.0F;
  });
}

}  // namespace freckle::train
