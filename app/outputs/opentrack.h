// One head's pose, for OpenTrack's "UDP over network" input.
#pragma once

#include <memory>
#include <string_view>

#include "app/outputs/output.h"

namespace freckle::app {

std::unique_ptr<Output> open_opentrack(std::string_view address);

}  // namespace freckle::app
