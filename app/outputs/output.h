// The one interface behind which every destination of results hides.
#pragma once

#include <algorithm>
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
  std::function<ImageView()> colour;  // The picture in BGR; costs a conversion.
  bool all_points = false;  // Pictures and labels hold all that a face has, not just 15 keypoints.
  std::string_view file;    // A still image has this, and none of what follows.
  std::int64_t frame = 0;
  double time = 0;
  double track_seconds = 0;
  std::optional<double> capture_to_result_seconds;  // For a camera.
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

// The nearest face, in effect. There must be one.
inline const Face& largest_of(std::span<const Face> faces) {
  return *std::ranges::max_element(faces, {}, [](const Face& face) { return face.box.height; });
}

}  // namespace freckle::app
