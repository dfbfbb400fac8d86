// The few numbers of a model that are set on validation faces, once its nets are trained.
#pragma once

#include <vector>

#include "freckle/model_spec.h"
#include "trainer/corpus/subjects.h"

namespace freckle::train {

// Sets how far each later stage is trusted, and then scales the expected errors so that their mean
// is the real one: nets are surer of their training faces than of new ones. `int8` is the quantised
// form of `model`, and stands in for it because it is much faster.
void calibrate(ModelSpec& model, ModelSpec int8, const std::vector<Subject>& validation,
               float error_scale);

// Sets a new model's limits of doubt from its first stage's doubts about faces. Call it first.
void calibrate_doubt(ModelSpec& model, const ModelSpec& int8,
                     const std::vector<Subject>& validation);

}  // namespace freckle::train
