// The data sets of a recipe: read or rendered, and labelled as the recipe says.
#pragma once

#include <cstdio>
#include <filesystem>
#include <vector>

#include "trainer/data/face_set.h"
#include "trainer/recipe/recipe.h"

namespace freckle::train {

struct DataSet {
  DataRecipe recipe;
  FaceSet train;
  FaceSet validation;
};

using Corpus = std::vector<DataSet>;

// Renders are kept in `cache`, if there is one. `progress` may be null.
Corpus read_corpus(const Recipe& recipe, const std::filesystem::path& folder,
                   const std::filesystem::path& cache = {}, std::FILE* progress = nullptr);

// How often a face is drawn, beside the others of its set.
float emphasis_of(const DataRecipe& recipe, const LabelledFace& face);

// One of the extra points of outputs.h.
Point extra_point(const LabelledFace& face, int point);

}  // namespace freckle::train
