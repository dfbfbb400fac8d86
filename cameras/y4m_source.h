// Y4M from a file, a named pipe or standard input. No frame is ever dropped.
#pragma once

#include <memory>
#include <string>

#include "cameras/source.h"

namespace freckle::cameras {

// "-" is standard input.
std::unique_ptr<Source> open_y4m(const std::string& path, const SourceOptions& options);

}  // namespace freckle::cameras
