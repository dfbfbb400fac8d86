// One /dev/video file: what it is and what it offers. Streaming is in v4l2_camera.h.
#pragma once

#include <linux/videodev2.h>

#include <string>
#include <vector>

#include "io/os/descriptor.h"
#include "io/sources/open.h"

namespace freckle::io {

enum class NodeKind {
  kCamera,
  kPiReceiver,   // It opens, but gives frames only to rpicam-vid.
  kRawReceiver,  // The same on another machine, such as a laptop with Intel's IPU6.
  kOther,        // Metadata, a codec or an output.
};

inline constexpr const char* kNeedsLibcamera =
    "it gives pictures only through libcamera or its maker's relay; run `gst-launch-1.0 -q "
    "libcamerasrc ! videoconvert ! video/x-raw,format=I420 ! y4menc ! fdsink | freckle track -`, "
    "or set up v4l2-relayd, whose loopback camera freckle reads";

NodeKind classify(const v4l2_capability& capability);

// Throws the error for an errno value from a camera, with its cure.
[[noreturn]] void throw_camera_error(int code);

// Every /dev/videoN, by number.
std::vector<std::string> v4l2_paths();

class V4l2Node {
 public:
  explicit V4l2Node(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Descriptor& descriptor() const { return descriptor_; }
  [[nodiscard]] NodeKind kind() const { return classify(capability_); }
  [[nodiscard]] std::string model() const;
  [[nodiscard]] std::string port() const;
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] std::uint32_t buffer_type() const;  // Single-planar or multi-planar capture.

  // In the formats that freckle reads. Of a range of sizes, the largest and the nearest to
  // `wanted`.
  [[nodiscard]] std::vector<CameraMode> modes(const SourceOptions& wanted = {}) const;

  // An ioctl. On failure, errno says why.
  bool try_request(unsigned long code, void* argument) const;
  void request(unsigned long code, void* argument) const;

 private:
  struct Size {
    std::uint32_t width;
    std::uint32_t height;
  };

  [[nodiscard]] std::vector<Size> sizes(std::uint32_t format, Size wanted) const;
  [[nodiscard]] double highest_rate(std::uint32_t format, Size size) const;

  std::string path_;
  Descriptor descriptor_;
  v4l2_capability capability_{};
};

// Frames a second, or 0 if the driver does not say.
inline double rate_of(v4l2_fract interval) {
  return interval.numerator > 0 ? static_cast<double>(interval.denominator) / interval.numerator
                                : 0;
}

}  // namespace freckle::io
