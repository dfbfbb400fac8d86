// Finds the overlay's keypoints in a picture of it.
#pragma once

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace freckle::app {

// How far the pure green pixels lie to the right of the pure red ones. NaN if either are missing.
inline double green_right_of_red(const cv::Mat& picture) {
  const auto mean_x = [&](const cv::Scalar& low, const cv::Scalar& high) {
    cv::Mat mask;
    cv::inRange(picture, low, high, mask);
    cv::Mat pixels;
    cv::findNonZero(mask, pixels);
    return cv::sum(pixels)[0] / static_cast<double>(pixels.total());
  };
  return mean_x({40, 200, 20}, {110, 255, 90}) - mean_x({30, 30, 235}, {80, 80, 255});
}

}  // namespace freckle::app
