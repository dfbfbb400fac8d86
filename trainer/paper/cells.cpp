#include "trainer/paper/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "freckle/error.h"

namespace freckle::train {
namespace {

struct Column {
  const char* name;
  std::array<int, 3> hidden_units;
};

constexpr std::array kColumns = {Column{"small", {1000, 1000, 4000}},
                                 Column{"medium", {1500, 1500, 6000}},
                                 Column{"large", {2000, 2000, 8000}}};

struct Row {
  int depth;
  Variant variant;
  std::array<double, kColumns.size()> rmse;
};

constexpr std::array kTable2 = {Row{1, Variant::kPlain, {1.71733, 1.62732, 1.60542}},
                                Row{2, Variant::kPlain, {1.58002, 1.54632, 1.51221}},
                                Row{3, Variant::kPlain, {1.53438, 1.50519, 1.50385}},
                                Row{2, Variant::kSampled, {1.56710, 1.56018, 1.49564}},
                                Row{3, Variant::kSampled, {1.53192, 1.49432, 1.49945}},
                                Row{1, Variant::kExtended, {1.67990, 1.63921, 1.63162}},
                                Row{2, Variant::kExtended, {1.59267, 1.52828, 1.51318}},
                                Row{3, Variant::kExtended, {1.53839, 1.50037, 1.47267}}};

Cell make_cell(const Column& column, int depth, Variant variant, std::optional<double> rmse) {
  constexpr std::array kNameEnds = {"", "-s", "-e", "-control"};
  constexpr std::array kRowEnds = {"", " (s)", " (e)", ", no pretraining"};
  const auto end = static_cast<std::size_t>(variant);
  return {fmt::format("{}-dbn{}{}", column.name, depth, kNameEnds[end]),
          fmt::format("DBN-{}{}", depth, kRowEnds[end]),
          column.name,
          {column.hidden_units.begin(), column.hidden_units.begin() + depth},
          variant,
          rmse};
}

}  // namespace

std::vector<Cell> all_cells() {
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < kColumns.size(); ++i) {
    for (const Row& row : kTable2) {
      cells.push_back(make_cell(kColumns[i], row.depth, row.variant, row.rmse[i]));
    }
    if (i == 0) cells.push_back(make_cell(kColumns[i], 3, Variant::kUnpretrained, std::nullopt));
  }
  return cells;
}

std::vector<Cell> pick_cells(std::span<const std::string> words) {
  if (words.empty()) return all_cells();
  std::vector<Cell> picked;
  for (const std::string& word : words) {
    std::vector<Cell> named = all_cells();
    std::erase_if(named,
                  [&](const Cell& cell) { return word != cell.name && word != cell.column; });
    if (named.empty()) {
      throw Error(fmt::format(
          "no cell is named \"{}\"; name a column (small, medium or large) or a cell, such as "
          "small-dbn1, medium-dbn2-s, large-dbn3-e or small-dbn3-control",
          word));
    }
    for (const Cell& cell : named) {
      if (std::ranges::count(picked, cell.name, &Cell::name) == 0) picked.push_back(cell);
    }
  }
  return picked;
}

}  // namespace freckle::train
