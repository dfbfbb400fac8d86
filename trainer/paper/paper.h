// `freckle-train paper`: the experiments of Haavisto, Kaarna and Lensu (2015); see docs/paper.md.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace freckle::train {

struct PaperOptions {
  std::filesystem::path data;  // See read_kaggle_split.
  std::filesystem::path out;
  std::vector<std::string> cells;  // See pick_cells.
  int seed = 1;
  int shrink = 1;  // Divides units and epochs, for a trial.
  bool estimate_only = false;
  std::FILE* progress = stderr;  // Null for silence.
};

// Trains the cells that `out` does not hold yet, and keeps results.md there up to date with every
// cell that it holds. Returns that file's text.
std::string reproduce_paper(const PaperOptions& options);

}  // namespace freckle::train
