// Open Sound Control over UDP: each frame in as few bundles as stay whole on a network.
#pragma once

#include <memory>
#include <string_view>

#include "app/outputs/output.h"

namespace freckle::app {

std::unique_ptr<Output> open_osc(std::string_view address);

}  // namespace freckle::app
