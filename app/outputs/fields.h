// The numbers of a face as every output names, orders and rounds them.
#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "freckle/face.h"

namespace freckle::app {

// Steps in one unit: well below the noise of each quantity.
inline constexpr double kTimeSteps = 1e6;
inline constexpr double kScoreSteps = 1e3;
inline constexpr double kPixelSteps = 1e3;
inline constexpr double kPoseSteps = 1e2;

// Adding zero turns -0 into 0.
inline double rounded(double value, double steps) {
  return std::round(value * steps) / steps + 0.0;
}

inline constexpr std::array<std::string_view, 6> kPoseNames = {"yaw", "pitch", "roll",
                                                               "x",   "y",     "z"};
inline constexpr std::array<std::string_view, 4> kBoxNames = {"x", "y", "width", "height"};
inline constexpr std::array<std::string_view, 2> kPupilNames = {"left", "right"};
inline constexpr std::array<std::string_view, 2> kGazeNames = {"yaw", "pitch"};

inline std::array<float, kPoseNames.size()> values_of(const HeadPose& pose) {
  return {pose.yaw, pose.pitch, pose.roll, pose.x, pose.y, pose.z};
}

inline std::array<float, kBoxNames.size()> values_of(const Box& box) {
  return {box.x, box.y, box.width, box.height};
}

inline std::array<Point, kPupilNames.size()> values_of(const Pupils& pupils) {
  return {pupils.left, pupils.right};
}

inline std::array<float, kGazeNames.size()> values_of(const Gaze& gaze) {
  return {gaze.yaw, gaze.pitch};
}

}  // namespace freckle::app
