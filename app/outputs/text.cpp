#include "app/outputs/text.h"

#include <nlohmann/json.hpp>

namespace freckle::app {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string csv_file_name(std::string_view path) {
  // A spreadsheet would run "=name" as a formula. "./=name" is text, and still the same file.
  const bool looks_like_formula = path.find_first_of("=+-@ \t\r\n") == 0;
  std::string cell = looks_like_formula ? "\"./" : "\"";
  for (const char c : nlohmann::json::parse(json_string(path)).get<std::string>()) {
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

}  // namespace freckle::app
