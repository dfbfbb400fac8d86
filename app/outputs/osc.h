// Open Sound Control over UDP: one bundle a frame.
#pragma once

#include <memory>
#include <string_view>

#include "app/outputs/output.h"

namespace freckle::app {

std::unique_ptr<Output> open_osc(std::string_view address);

}  // namespace freckle::app
