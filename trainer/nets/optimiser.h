// Parameters, and the rules that move them against their gradients.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "trainer/maths/matrix.h"
#include "trainer/maths/products.h"
#include "trainer/recipe/recipe.h"

namespace freckle::train {

struct Parameter {
  Matrix value;
  // Only weights have this copy, which products read, and only weights decay.
  std::optional<Factor> factor;
  Matrix velocity;
  Matrix mean_square;
  bool is_hidden = false;  // The weights of a hidden layer, a unit to a row.

  // Call after changing `value` by any other means than an optimiser.
  void refresh() {
    if (factor) *factor = value;
  }
};

// Gradients arrive in pieces, as soon as each is known: a large layer's whole gradient would not
// fit the cache, and writing it out would cost as much as computing it.
class Optimiser {
 public:
  virtual ~Optimiser() = default;

  // Sets a parameter's state to that of the first step.
  virtual void prepare(Parameter& parameter) const = 0;

  // `step` counts from 0 over the whole run.
  virtual void begin_step(int step) = 0;

  // The gradient of the values from index `first` on. Threads may update separate pieces.
  void update(Parameter& parameter, std::span<const float> gradient, Eigen::Index first = 0);

 private:
  virtual void move(Parameter& parameter, std::span<const float> gradient, Eigen::Index first) = 0;
};

std::unique_ptr<Optimiser> make_optimiser(const Schedule& schedule, int steps_per_epoch);

}  // namespace freckle::train
