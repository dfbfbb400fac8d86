// JSON as freckle writes it: on one line, with members in the order that they were added.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace freckle::app {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite null.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace freckle::app
