// Streams from a V4L2 camera through mapped buffers, with no thread and no copy.
#pragma once

#include <memory>

#include "io/cameras/v4l2_node.h"
#include "io/sources/source.h"

namespace freckle::io {

inline constexpr const char* kNoUsableFormat =
    "it offers none of YUYV, NV12, YUV420, GREY and MJPEG; pipe it in through ffmpeg";

std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const SourceOptions& options);

}  // namespace freckle::io
