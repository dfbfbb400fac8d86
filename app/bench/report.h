// The measurements of `freckle bench`, for people and for programs.
#pragma once

#include <string>

#include "app/bench/measure.h"

namespace freckle::app {

std::string as_table(const Measurements& measurements);
std::string as_json(const Measurements& measurements);

}  // namespace freckle::app
