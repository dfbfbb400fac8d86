// The data sets of a recipe, and where each face lies in its image.
#pragma once

#include <filesystem>
#include <string>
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

Corpus read_corpus(const Recipe& recipe, const std::filesystem::path& folder);

// Of the first set.
MeanShape mean_shape_of(const Corpus& corpus, Framing framing);

// A face to learn from. It points into its corpus.
struct Subject {
  const LabelledFace* face = nullptr;
  int set = 0;
  float weight = 1;
  Placement square;        // Fitted to the labels; the whole image if they are too few.
  Placement first_square;  // What the first stage is given.
  Shape shape;             // The labels, with the mean shape where they are missing.
};

struct Subjects {
  std::vector<Subject> train;
  std::vector<Subject> pretrain;  // With the sets that serve pretraining alone.
  std::vector<Subject> validation;
  std::vector<const GreyImage*> non_faces;
};

// Throws Error if there is nothing to train or validate on.
Subjects subjects_of(const Corpus& corpus, Framing framing, const MeanShape& mean);

// Text that differs whenever the subjects do, for naming checkpoints.
std::string describe(const std::vector<Subject>& subjects);

}  // namespace freckle::train
