#include "trainer/recipe/recipe_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "freckle/error.h"

namespace freckle::train {
namespace {

int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const int best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& names) {
  const auto nearest = *std::min_element(names.begin(), names.end(), [&](auto a, auto b) {
    return edit_distance(word, a) < edit_distance(word, b);
  });
  const bool is_close = edit_distance(word, nearest) <= static_cast<int>(word.size() + 2) / 3;
  return is_close ? fmt::format("did you mean '{}'?", nearest)
                  : fmt::format("choose from {}", fmt::join(names, ", "));
}

}  // namespace

const toml::node* RecipeTable::find(std::string_view key) {
  known_.push_back(key);
  return table_->get(key);
}

void RecipeTable::fail(std::string_view key, std::string_view cause) const {
  const toml::node* node = table_->contains(key) ? table_->get(key) : table_;
  throw Error(fmt::format("{}:{}: '{}' {}", file_, node->source().begin.line, key, cause));
}

void RecipeTable::operator()(std::string_view key, int& value, int low, int high) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  const std::optional<int> read = node->is_number() ? node->value<int>() : std::nullopt;
  if (!read || *read < low || *read > high) {
    fail(key, fmt::format("must be a whole number from {} to {}", low, high));
  }
  value = *read;
}

void RecipeTable::operator()(std::string_view key, float& value, float low, float high) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  const std::optional<float> read = node->value<float>();
  if (!read || !(*read >= low && *read <= high)) {
    fail(key, fmt::format("must be a number from {} to {}", low, high));
  }
  value = *read;
}

void RecipeTable::operator()(std::string_view key, std::optional<float>& value, float low,
                             float high) {
  float read = 0;
  (*this)(key, read, low, high);
  if (has(key)) value = read;
}

void RecipeTable::operator()(std::string_view key, CropPoint& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  const toml::node_view pair(node);
  value = {pair[0].value_or(2.0F), pair[1].value_or(2.0F)};
  if (pair[2] || !(std::abs(value.x) <= 1 && std::abs(value.y) <= 1)) {
    fail(key, "must be two numbers from -1 to 1, as in [0, 0.1]");
  }
}

void RecipeTable::operator()(std::string_view key, bool& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_boolean()) fail(key, "must be true or false");
  value = node->ref<bool>();
}

void RecipeTable::operator()(std::string_view key, std::string& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_string()) fail(key, "must be text in quotes");
  value = node->ref<std::string>();
}

std::vector<std::string> RecipeTable::strings(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array() || !node->is_homogeneous<std::string>()) {
    fail(key, R"(must be a list of texts, as in ["a", "b"])");
  }
  std::vector<std::string> values;
  for (const toml::node& item : *node->as_array()) values.push_back(item.ref<std::string>());
  return values;
}

std::vector<RecipeTable> RecipeTable::tables(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (node->is_table()) return {{*node->as_table(), file_}};
  if (!node->is_array_of_tables()) fail(key, "must be a table");
  std::vector<RecipeTable> found;
  for (const toml::node& item : *node->as_array()) found.emplace_back(*item.as_table(), file_);
  return found;
}

int RecipeTable::choose(std::string_view key, std::string_view name,
                        const std::vector<std::string_view>& names) const {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    fail(key, fmt::format("cannot be '{}'; {}", name, suggestion(name, names)));
  return static_cast<int>(found - names.begin());
}

void RecipeTable::refuse_unknown_keys() const {
  for (const auto& [key, value] : *table_) {
    if (std::find(known_.begin(), known_.end(), key.str()) != known_.end()) continue;
    fail(key.str(), "is not a key here; " + suggestion(key.str(), known_));
  }
}

}  // namespace freckle::train
