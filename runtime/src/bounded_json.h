#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "freckle/error.h"

namespace freckle {

// No number in a model's JSON is large, and converting a huge one to an integer would be undefined.
// A parser callback could check them too, but makes parsing quadratic in a list of objects.
inline nlohmann::json parse_bounded_json(std::string_view text) {
  nlohmann::json json = nlohmann::json::parse(text);
  std::vector<const nlohmann::json*> unchecked = {&json};
  while (!unchecked.empty()) {
    const nlohmann::json& value = *unchecked.back();
    unchecked.pop_back();
    if (value.is_number() && std::abs(value.get<double>()) > 1e9) {
      throw Error("the model is oversized or corrupt: its header has a number above 10^9");
    }
    if (!value.is_structured()) continue;
    for (const nlohmann::json& member : value) unchecked.push_back(&member);
  }
  return json;
}

}  // namespace freckle
