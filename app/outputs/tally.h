// Progress through a video file, and a last line that counts its frames and faces.
#pragma once

#include <memory>
#include <optional>

#include "app/outputs/output.h"

namespace freckle::app {

// `duration` is in seconds. `prints` says that results go to standard output.
std::unique_ptr<Output> open_tally(std::optional<double> duration, bool prints);

}  // namespace freckle::app
