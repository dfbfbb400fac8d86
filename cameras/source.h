// The one interface behind which every kind of video hides.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "freckle/image.h"

namespace freckle::cameras {

// Valid until the next read().
struct Frame {
  ImageView image;  // What the tracker reads, in whichever format costs least.
  double time = 0;  // Seconds since the first frame, at capture.
  // For a camera: the capture time on std::chrono::steady_clock, in seconds.
  std::optional<double> captured_at;
  double decode_seconds = 0;  // The part of read() that was work, not waiting.
};

struct SourceInfo {
  std::string name;        // For messages.
  bool is_camera = false;  // Faces its user, so windows mirror it.
  bool is_live = false;    // Arrives at its own pace; anything else is read as fast as asked.
  double frame_rate = 30;
};

class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual SourceInfo info() const = 0;

  // The next frame, or a camera's newest. Empty at the end, or once a stop is requested.
  virtual std::optional<Frame> read() = 0;

  // The last frame in BGR, converted only now. Valid until the next read().
  virtual ImageView colour() = 0;
};

}  // namespace freckle::cameras
