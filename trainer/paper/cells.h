// The experiments of the paper's Table 2, and the control that it lacks.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace freckle::train {

enum class Variant {
  kPlain,
  kSampled,       // (s): each RBM learns from sampled activations of the one below.
  kExtended,      // (e): pretraining also sees the partly labelled images.
  kUnpretrained,  // The control.
};

struct Cell {
  std::string name;    // Such as "large-dbn3-e".
  std::string row;     // Such as "DBN-3 (e)".
  std::string column;  // "small", "medium" or "large".
  std::vector<int> hidden_units;
  Variant variant = Variant::kPlain;
  std::optional<double> papers_rmse;
};

// Column by column, so the cheapest come first.
std::vector<Cell> all_cells();

// Each word names a cell or a column, and the result follows their order. No words means all.
std::vector<Cell> pick_cells(std::span<const std::string> words);

}  // namespace freckle::train
