// Restricted Boltzmann machines: sections 3.1 and 3.2 of the paper. Visible vectors are rows.
#pragma once

#include <vector>

#include "freckle/model_spec.h"
#include "trainer/maths/random.h"
#include "trainer/nets/weights.h"

namespace freckle::train {

class Rbm {
 public:
  virtual ~Rbm() = default;

  // The mean cost of a batch. With an optimiser it also takes one step.
  virtual float learn(const Matrix& visible, Random& random, Optimiser* optimiser) = 0;

  // The feed-forward layer that gives the hidden units' expectations.
  [[nodiscard]] LayerSpec layer() const;

  std::vector<Parameter*> parameters() { return {&weights.parameter, &hidden_bias, &visible_bias}; }

  Weights weights;         // W
  Parameter hidden_bias;   // a
  Parameter visible_bias;  // b

 protected:
  Rbm(const LayerShape& shape, Activation hidden, float gain, Matrix start, Precision precision);

  void hidden_given(const Matrix& visible, Matrix& hidden);  // g(gain x (vW + a))
  void reconstruct(const Matrix& hidden, Matrix& visible);   // hW' + b

  // Descends h1'v1 + h2'v2, in one product.
  void learn_weights(const Matrix& v1, const Matrix& h1, const Matrix& v2, const Matrix& h2,
                     Optimiser& optimiser);

  const Activation hidden_units;
  const float gain;

 private:
  LayerShape shape_;
  Factor factor_;
  Matrix both_visible_;
  Matrix both_hidden_;
};

// Real visible units, with the energy of equation 9. Its hidden units may also be rectified.
class GaussianRbm final : public Rbm {
 public:
  // Sigma stays fixed, at the corruption's deviation: when learned, it soon grows so large that the
  // layer learns nothing.
  GaussianRbm(const LayerShape& shape, Activation hidden, float sigma, Random random,
              Precision precision);

  float learn(const Matrix& visible, Random& random, Optimiser* optimiser) override {
    return denoising_score_matching(visible, random, optimiser);
  }

 private:
  float denoising_score_matching(const Matrix& clean, Random& random, Optimiser* optimiser);

  float sigma_;
  Matrix noisy_, hidden_, error_, hidden_gradient_;
  Factor error_factor_;
};

// Its cost is the mean squared error of one reconstruction.
class BinaryRbm final : public Rbm {
 public:
  BinaryRbm(const LayerShape& shape, int gibbs_steps, Random random, Precision precision);

  float learn(const Matrix& visible, Random& random, Optimiser* optimiser) override {
    return contrastive_divergence(visible, random, optimiser);
  }

 private:
  float contrastive_divergence(const Matrix& data, Random& random, Optimiser* optimiser);

  int gibbs_steps_;
  Matrix data_hidden_, model_visible_, model_hidden_;
};

// Replaces each probability by 0 or 1.
void sample_bernoulli(Matrix& probabilities, Random& random);

}  // namespace freckle::train
