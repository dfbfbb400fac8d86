#include "io/cameras/v4l2_node.h"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <filesystem>

#include "io/cameras/v4l2_format.h"

namespace freckle::io {
namespace {

std::string text_of(std::span<const std::uint8_t> field) {
  return {field.begin(), std::ranges::find(field, 0)};
}

}  // namespace

NodeKind classify(const v4l2_capability& capability) {
  // `capabilities` covers the whole device, so a camera's metadata node claims capture there too.
  const std::uint32_t caps = capability.device_caps;
  const std::string driver = text_of(capability.driver);
  if (driver == "unicam" || driver == "rp1-cfe") return NodeKind::kPiReceiver;
  const bool captures = (caps & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) != 0 &&
                        (caps & V4L2_CAP_STREAMING) != 0;
  // Image processors show as capture nodes, with or without a camera.
  const bool is_processor = (caps & (V4L2_CAP_VIDEO_M2M | V4L2_CAP_VIDEO_M2M_MPLANE)) != 0 ||
                            driver == "bcm2835-isp" || driver == "pispbe" || driver == "ipu3-imgu";
  if (!captures || is_processor) return NodeKind::kOther;
  // Intel's own driver is older than the flag.
  const bool is_raw = (caps & V4L2_CAP_IO_MC) != 0 || driver.starts_with("intel-ipu");
  return is_raw ? NodeKind::kRawReceiver : NodeKind::kCamera;
}

void throw_camera_error(int code) {
  switch (code) {
    case ENOENT:
    case ENODEV:
    case ENXIO:
      throw Unavailable("it is not connected; plug it in, or see `freckle cameras`");
    case EBUSY:
      throw Unavailable("another program is using it; close that (`fuser /dev/video*` names it)");
    case EACCES:
    case EPERM:
      throw Unavailable("you may not use it; run `sudo usermod -aG video $USER` and log in again");
    case ENOSPC:
      throw Unavailable("its USB bus is full; use another port, or a smaller size or rate");
    case ENOTTY:
      throw Error("it is not a camera; see `freckle cameras`");
    default:
      throw Unavailable("it failed (" + describe_errno(code) + "); unplug it and plug it in again");
  }
}

std::vector<std::string> v4l2_paths() {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", error)) {
    const std::string path = entry.path();
    if (path.starts_with("/dev/video") && !entry.is_symlink(error)) paths.push_back(path);
  }
  std::ranges::sort(paths, {},
                    [](const std::string& path) { return std::pair(path.size(), path); });
  return paths;
}

V4l2Node::V4l2Node(std::string path)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) {
  if (!descriptor_.is_open()) throw_camera_error(errno);
  request(VIDIOC_QUERYCAP, &capability_);
}

std::string V4l2Node::model() const { return text_of(capability_.card); }
std::string V4l2Node::port() const { return text_of(capability_.bus_info); }
bool V4l2Node::is_loopback() const { return text_of(capability_.driver) == "v4l2 loopback"; }

std::uint32_t V4l2Node::buffer_type() const {
  const bool is_single = (capability_.device_caps & V4L2_CAP_VIDEO_CAPTURE) != 0;
  return is_single ? V4L2_BUF_TYPE_VIDEO_CAPTURE : V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
}

bool V4l2Node::try_request(unsigned long code, void* argument) const {
  return TEMP_FAILURE_RETRY(::ioctl(descriptor_.number(), code, argument)) == 0;
}

void V4l2Node::request(unsigned long code, void* argument) const {
  if (!try_request(code, argument)) throw_camera_error(errno);
}

std::vector<CameraMode> V4l2Node::modes(const SourceOptions& wanted) const {
  const Size wanted_size{static_cast<std::uint32_t>(wanted.width),
                         static_cast<std::uint32_t>(wanted.height)};
  std::vector<CameraMode> modes;
  for (v4l2_fmtdesc entry{.type = buffer_type()}; try_request(VIDIOC_ENUM_FMT, &entry);
       ++entry.index) {
    const V4l2Format* format = find_format(entry.pixelformat);
    if (format == nullptr) continue;
    for (const Size size : sizes(format->code, wanted_size)) {
      modes.push_back({std::string(format->name), static_cast<int>(size.width),
                       static_cast<int>(size.height), highest_rate(format->code, size)});
    }
  }
  return modes;
}

std::vector<V4l2Node::Size> V4l2Node::sizes(std::uint32_t format, Size wanted) const {
  std::vector<Size> sizes;
  for (v4l2_frmsizeenum entry{.pixel_format = format}; try_request(VIDIOC_ENUM_FRAMESIZES, &entry);
       ++entry.index) {
    if (entry.type != V4L2_FRMSIZE_TYPE_DISCRETE) {
      const v4l2_frmsize_stepwise& range = entry.stepwise;
      return {{std::clamp(wanted.width, range.min_width, range.max_width),
               std::clamp(wanted.height, range.min_height, range.max_height)},
              {range.max_width, range.max_height}};
    }
    sizes.push_back({entry.discrete.width, entry.discrete.height});
  }
  if (sizes.empty()) sizes.push_back(wanted);  // The driver will pick the nearest.
  return sizes;
}

double V4l2Node::highest_rate(std::uint32_t format, Size size) const {
  double highest = 0;
  for (v4l2_frmivalenum entry{.pixel_format = format, .width = size.width, .height = size.height};
       try_request(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
    if (entry.type != V4L2_FRMIVAL_TYPE_DISCRETE) return rate_of(entry.stepwise.min);
    highest = std::max(highest, rate_of(entry.discrete));
  }
  return highest;
}

}  // namespace freckle::io
