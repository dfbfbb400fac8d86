// Paints an overlay on an OpenCV image.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "app/desktop/overlay.h"

namespace freckle::app {

// `canvas` is BGR.
void paint(const Overlay& overlay, cv::Mat& canvas);

// Replaces `canvas` with the frame in colour, and its faces.
void paint_frame(const Result& result, bool mirrored, cv::Mat& canvas);

// In the format of the path's extension. Throws Error.
void save_picture(const cv::Mat& picture, const std::string& path);

}  // namespace freckle::app
