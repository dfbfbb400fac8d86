// The one interface behind which every destination of results hides.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "freckle/face.h"
#include "freckle/image.h"

namespace freckle::app {

// The faces of one frame or still image. Valid for the length of Output::write().
struct Result {
  std::span<const Face> faces;
  int width = 0;
  int height = 0;
  std::string_view file;  // A still image has this, and none of what follows.
  std::int64_t frame = 0;
  double time = 0;
  double track_seconds = 0;
  std::optional<double> capture_to_result_seconds;  // For a camera.
  std::function<ImageView()> colour;                // The frame in BGR; costs a conversion.
};

class Output {
 public:
  virtual ~Output() = default;

  virtual void write(const Result& result) = 0;

  // Called now and then while no frame comes.
  virtual void idle() {}

  // After the last result. Throws Error if something was lost. An output that is destroyed without
  // it still leaves a valid file.
  virtual void finish() {}
};

inline constexpr std::array<std::string_view, 6> kPoseNames = {"yaw", "pitch", "roll",
                                                               "x",   "y",     "z"};

inline std::array<float, kPoseNames.size()> values_of(const HeadPose& pose) {
  return {pose.yaw, pose.pitch, pose.roll, pose.x, pose.y, pose.z};
}

}  // namespace freckle::app
