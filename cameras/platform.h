// The parts that the build chooses by operating system, and by whether it is headless.
#pragma once

#include <memory>
#include <string>

#include "cameras/source.h"
#include "cameras/supervised.h"

namespace freckle::cameras {

// For "0", "/dev/video0" or "pi:1". Whichever file defines it also defines list_cameras().
Connect connect_to_camera(const std::string& name, const SourceOptions& options);

std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options);
std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options);

}  // namespace freckle::cameras
