// JSON Lines: one object for every frame or image.
#pragma once

#include <memory>
#include <string>

#include "app/outputs/output.h"

namespace freckle::app {

// Replaces `line`.
void format_json_line(const Result& result, std::string& line);

std::unique_ptr<Output> open_json_lines(const std::string& path);

}  // namespace freckle::app
