// Chooses a camera when none is named.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/sources/open.h"
#include "io/sources/supervised.h"

namespace freckle::io {

using ListCameras = std::function<std::vector<CameraInfo>()>;
using ConnectToCamera = std::function<Connect(const std::string& name, const SourceOptions&)>;

// The first camera that gives a picture, those with colour before the grey ones, which are mostly
// infrared. Once chosen, a camera is kept: losing it never turns another one on.
Connect connect_to_default_camera(ListCameras list, ConnectToCamera connect,
                                  const SourceOptions& options);

}  // namespace freckle::io
