// Cameras through OpenCV, for systems without V4L2.
#pragma once

#include <memory>

#include <opencv2/videoio.hpp>

#include "io/sources/source.h"

namespace freckle::io {

std::unique_ptr<Source> open_opencv_camera(std::unique_ptr<cv::VideoCapture> capture,
                                           const SourceOptions& options);

}  // namespace freckle::io
