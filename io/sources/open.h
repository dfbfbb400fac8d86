// Turns what a user types into a Source, and lists the cameras that there are.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/sources/source.h"

namespace freckle::io {

// No camera was named and the machine has none. A busy or forbidden camera is not this error.
class NoCamera : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

// `name` is one of:
//   (empty)                 the first camera that gives a picture
//   0, /dev/video0          that camera
//   pi, pi:1                a Raspberry Pi's ribbon camera
//   -                       Y4M on standard input
//   demo                    the built-in demo
//   anything else           a video file, or a stream's URL
// Never returns null: if a stop is requested while it waits, the source has no frames.
std::unique_ptr<Source> open_source(const std::string& name, const SourceOptions& options = {});

// Ten seconds of a moving portrait, at the size and rate of `options`. It is not live.
std::unique_ptr<Source> open_demo(const SourceOptions& options = {});

struct CameraMode {
  std::string format;  // "YUYV", "MJPEG", ...
  int width = 0;
  int height = 0;
  double frame_rate = 0;  // The highest; 0 if the camera does not say.
};

// Ranks a mode's rate: any that reaches the wanted one is as good as another, as is an unknown one.
inline double rate_towards(double wanted, double highest) {
  const double enough = 0.98 * wanted;  // 29.97 will do for 30.
  return highest > 0 && highest < enough ? highest : enough;
}

struct CameraInfo {
  std::string name;         // What open_source() takes.
  std::string description;  // What the camera calls itself.
  std::vector<CameraMode> modes;
  std::string problem;  // Why it cannot be used, with the cure; empty if it can.
};

// Each real camera once.
std::vector<CameraInfo> list_cameras();

}  // namespace freckle::io
