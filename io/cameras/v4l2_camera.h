// Streams from a V4L2 camera through mapped buffers, with no thread and no copy.
#pragma once

#include <memory>

#include "io/cameras/v4l2_node.h"
#include "io/sources/source.h"

namespace freckle::io {

inline constexpr const char* kNoUsableFormat =
    "it offers no 8-bit YUV, RGB, grey or MJPEG format that freckle reads; pipe it in through "
    "ffmpeg";

// In the mode that suits `options` best, or in the one given.
std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const SourceOptions& options);
std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const CameraMode& mode,
                                         const SourceOptions& options);

}  // namespace freckle::io
