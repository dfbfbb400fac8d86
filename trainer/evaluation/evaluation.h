// `freckle-train eval`: a model's scores on several sets, and dlib's beside them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trainer/evaluation/checks.h"
#include "trainer/evaluation/outcomes.h"

namespace freckle::train {

struct EvalOptions {
  std::filesystem::path model;
  std::vector<std::filesystem::path> sets;
  std::vector<std::filesystem::path> no_face_folders;
  std::vector<std::filesystem::path> checks;  // See run_checks.
  CheckOptions search;
  // Empty for what suits each set: whole images if they are Kaggle's, or else a search and a box.
  std::vector<Start> starts;
  std::optional<float> holdout;  // Scores only this share, as split_off cuts it.
  int holdout_seed = 1;
  std::filesystem::path dlib_shape_predictor;  // Scores dlib too, unless it is empty.
  bool dlib_enlarges = false;
  bool only_faces_dlib_finds = false;
};

struct SetResult {
  std::string set;
  std::string contender;
  bool is_peer = false;
  Start start = Start::kWholeImage;
  int left_out = 0;  // Faces with too few labels to score.
  std::vector<Outcome> outcomes;
  Scores scores;
};

struct NoFaceResult {
  std::string folder;
  std::string contender;
  int images = 0;
  std::vector<std::string> with_false_face;
};

struct Evaluation {
  std::vector<SetResult> sets;
  std::vector<NoFaceResult> no_face;
  std::vector<Figure> checks;
  std::vector<std::filesystem::path> files_read;
};

Evaluation evaluate(const EvalOptions& options);

// The model's worst faces over all sets and starts. Missed ones take at most half of the places
// while others remain.
std::vector<Outcome> worst_outcomes(const Evaluation& evaluation, std::size_t count);

std::string to_table(const Evaluation& evaluation, bool per_keypoint);
std::string to_json(const Evaluation& evaluation);

}  // namespace freckle::train
