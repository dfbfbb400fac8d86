// From a cell of Table 2 to what `fit` takes. The settings are those of models/paper-small.toml.
#pragma once

#include "trainer/corpus/corpus.h"
#include "trainer/paper/cells.h"
#include "trainer/paper/kaggle_split.h"
#include "trainer/recipe/recipe.h"

namespace freckle::train {

// `shrink` divides every layer's units and every phase's epochs. The recipe's text says all that
// differs from one run to another, the split included, so a model's text tells whether it is
// current.
Recipe recipe_of(const Cell& cell, const KaggleSplit& split, int seed, int shrink);

Corpus corpus_of(const Recipe& recipe, const KaggleSplit& split);

}  // namespace freckle::train
