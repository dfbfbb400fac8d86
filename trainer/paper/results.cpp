#include "trainer/paper/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "trainer/paper/baselines.h"
#include "trainer/paper/cells.h"
#include "trainer/report/markup.h"

namespace freckle::train {
namespace {

std::string markdown_of(const Table& table) {
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (&row != table.data()) continue;
    text += fmt::format("|{}|\n", fmt::join(std::vector<std::string>(row.size(), "---"), "|"));
  }
  return text;
}

}  // namespace

std::string baseline_table(const KaggleSplit& split) {
  const auto rmse = [](const std::vector<Outcome>& outcomes) {
    return to_text(accuracy_of(outcomes).rmse, 3);
  };
  const int reach = best_patch_reach(split.training, split.validation);
  return markdown_of(
      {{"Baseline", "Paper, on Kaggle's private labels", "Test"},
       {"Mean shape", "3.962", rmse(mean_shape_baseline(split.training, split.test))},
       {fmt::format("Patch search, within {} pixels", reach), "3.807",
        rmse(patch_search_baseline(split.training, split.test, reach))}});
}

std::string cell_table(const std::map<std::string, CellResult>& results) {
  const auto text = [](double rmse) { return fmt::format("{:.3f}", rmse); };
  Table table = {{"Size", "Model", "Paper", "Test", "Test, int8", "Validation"}};
  for (const Cell& cell : all_cells()) {
    auto& row = table.emplace_back(std::vector<std::string>{
        cell.column, cell.row, cell.papers_rmse ? text(*cell.papers_rmse) : ""});
    if (const auto found = results.find(cell.name); found != results.end()) {
      const CellResult& result = found->second;
      row.insert(row.end(),
                 {to_text(result.test, 3), text(result.int8_test), text(result.validation)});
    } else {
      row.insert(row.end(), {"not run", "", ""});
    }
  }
  return markdown_of(table);
}

}  // namespace freckle::train
