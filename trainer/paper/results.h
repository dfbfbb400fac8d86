// Our figures beside the paper's, as Markdown.
#pragma once

#include <map>
#include <string>

#include "trainer/evaluation/bootstrap.h"
#include "trainer/paper/kaggle_split.h"

namespace freckle::train {

// Each is an RMSE in pixels.
struct CellResult {
  Estimate test;
  double int8_test = 0;
  double validation = 0;
};

// Table 1's two benchmarks, which it computes, on the test split.
std::string baseline_table(const KaggleSplit& split);

// Table 2. `results` is by the cell's name; other cells are shown as not run.
std::string cell_table(const std::map<std::string, CellResult>& results);

}  // namespace freckle::train
