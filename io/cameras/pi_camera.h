// A Raspberry Pi's ribbon cameras, through a pipe from rpicam-vid: libcamera has no stable ABI.
#pragma once

#include <memory>
#include <vector>

#include "io/sources/open.h"

namespace freckle::io {

// None on a machine without rpicam-vid.
std::vector<CameraInfo> list_pi_cameras();

std::unique_ptr<Source> open_pi_camera(int number, const SourceOptions& options);

}  // namespace freckle::io
