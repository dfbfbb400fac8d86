// What a phase of training is told, and what it leaves to show for itself.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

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
  float start = 0;  // The validation measure before the first epoch.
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

}  // namespace freckle::train
