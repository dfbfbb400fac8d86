// Reads typed, bounded values from one TOML table, and refuses keys that nobody asked for.
#pragma once

#include <toml++/toml.h>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "freckle/geometry.h"

namespace freckle::train {

// A key that is absent leaves its value alone. Errors name the file, the line and the key.
class RecipeTable {
 public:
  RecipeTable(const toml::table& table, std::string file)
      : table_(&table), file_(std::move(file)) {}

  void operator()(std::string_view key, int& value, int low, int high);
  void operator()(std::string_view key, float& value, float low, float high);
  void operator()(std::string_view key, std::optional<float>& value, float low, float high);
  void operator()(std::string_view key, CropPoint& value);
  void operator()(std::string_view key, bool& value);
  void operator()(std::string_view key, std::string& value);

  template <class Enum>
  void operator()(std::string_view key, Enum& value, const std::vector<std::string_view>& names) {
    std::string name;
    (*this)(key, name);
    if (table_->contains(key)) value = static_cast<Enum>(choose(key, name, names));
  }

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }

  std::vector<std::string> strings(std::string_view key);

  // Replaces `values` by a table whose keys are the user's own. `bounds` are for each value.
  template <class Value, class... Bounds>
  void operator()(std::string_view key, std::map<std::string, Value>& values, Bounds... bounds) {
    each(key, [&](RecipeTable& table) {
      values.clear();
      for (const auto& entry : *table.table_) {
        table(entry.first.str(), values[std::string(entry.first.str())], bounds...);
      }
    });
  }

  // Calls read(table) on a table, or on each of an array of tables.
  template <class Read>
  void each(std::string_view key, Read read) {
    for (RecipeTable& table : tables(key)) {
      read(table);
      table.refuse_unknown_keys();
    }
  }

  [[nodiscard]] int choose(std::string_view key, std::string_view name,
                           const std::vector<std::string_view>& names) const;
  void refuse_unknown_keys() const;
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const;

 private:
  const toml::node* find(std::string_view key);
  std::vector<RecipeTable> tables(std::string_view key);

  const toml::table* table_;
  std::string file_;
  std::vector<std::string_view> known_;
};

}  // namespace freckle::train
