// Training a whole model from a recipe.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "freckle/model_spec.h"
#include "trainer/corpus.h"
#include "trainer/recipe.h"

namespace freckle::train {

// One phase of training: an RBM, or a net's fine-tuning.
struct Curve {
  std::string name;
  std::string measure;
  std::vector<float> training;    // For each epoch, under augmentation and dropout.
  std::vector<float> validation;  // After each epoch.
  int best_epoch = 0;             // From 1; 0 if none beat the starting weights.
  double seconds = 0;
  bool diverged = false;
};

struct FitOptions {
  // Each phase is saved here under a hash of all that it depends on. So a killed run resumes to
  // the same result, and recipes that share a folder share the phases that they have in common.
  std::filesystem::path checkpoints;
  double checkpoint_seconds = 30;
  std::FILE* progress = stderr;  // Null for silence.
  // Called after each epoch, once any checkpoint is safe. It may throw to stop the run.
  std::function<void(const Curve&)> on_epoch;
};

struct Fitted {
  ModelSpec model;  // Float32.
  std::vector<Curve> curves;
};

// Uses all of OpenMP's threads. Throws Error if a phase diverges.
Fitted fit(const Recipe& recipe, const Corpus& corpus, const FitOptions& options);

// The corpus that a recipe trains on: read from `folder` and, if the recipe has a teacher,
// relabelled by that teacher, which is trained first.
Corpus prepare_corpus(const Recipe& recipe, const std::filesystem::path& folder,
                      const FitOptions& options);

// From float32 to int8, calibrated on the corpus's training faces.
ModelSpec quantize(const ModelSpec& model, const Recipe& recipe, const Corpus& corpus);

}  // namespace freckle::train
