#include "io/cameras/v4l2_camera.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>

#include "io/cameras/v4l2_format.h"
#include "io/sources/waiting.h"

namespace freckle::io {
namespace {

constexpr auto kCapture = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr std::uint32_t kBufferCount = 4;

struct Unmap {
  std::size_t size;
  void operator()(std::uint8_t* data) const { ::munmap(data, size); }
};
using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

v4l2_pix_format set_format(const V4l2Node& node, const SourceOptions& options) {
  const std::vector<CameraMode> modes = node.modes(options);
  if (modes.empty()) throw Error(kNoUsableFormat);
  const CameraMode& mode = best_mode(modes, options);
  v4l2_format format{.type = kCapture};
  format.fmt.pix = {.width = static_cast<std::uint32_t>(mode.width),
                    .height = static_cast<std::uint32_t>(mode.height),
                    .pixelformat = format_code(mode)};
  node.request(VIDIOC_S_FMT, &format);
  if (format.fmt.pix.pixelformat != format_code(mode)) {
    throw Error("it lists " + mode.format + " but refuses it; try another size");
  }
  return format.fmt.pix;
}

// Returns the rate that the driver chose. Some have only one, and refuse the request.
double set_rate(const V4l2Node& node, double wanted) {
  v4l2_streamparm parameters{.type = kCapture};
  v4l2_fract& interval = parameters.parm.capture.timeperframe;
  interval = {1000, static_cast<std::uint32_t>(std::lround(1000 * wanted))};
  const bool is_set = node.try_request(VIDIOC_S_PARM, &parameters);
  return is_set && rate_of(interval) > 0 ? rate_of(interval) : wanted;
}

double capture_time(const v4l2_buffer& buffer) {
  // On Linux, steady_clock is CLOCK_MONOTONIC.
  const bool is_steady =
      (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  return is_steady ? buffer.timestamp.tv_sec + 1e-6 * buffer.timestamp.tv_usec : steady_seconds();
}

class V4l2Camera : public Source {
 public:
  V4l2Camera(V4l2Node node, SourceOptions options)
      : node_(std::move(node)),
        options_(std::move(options)),
        decoder_(set_format(node_, options_)),
        frame_rate_(set_rate(node_, options_.frame_rate)) {
    map_buffers();
    int type = kCapture;
    node_.request(VIDIOC_STREAMON, &type);
  }

  [[nodiscard]] SourceInfo info() const override {
    return {node_.path(), /*is_camera=*/true, /*is_live=*/true, frame_rate_};
  }

  std::optional<Frame> read() override {
    release();
    // A driver that ran out of buffers has been dropping frames, so even its newest is old.
    if (hold_newest() + 1 >= mappings_.size()) release();

    std::optional<Frame> frame;
    const auto has_frame = [&] {
      if (!held_ && node_.descriptor().is_ready_within(kWaitStep)) hold_newest();
      if (held_) frame = decode(*held_);
      if (!frame) release();
      return frame.has_value();
    };
    wait_until(options_, has_frame, silence_limit(frame_rate_));
    return frame;
  }

  ImageView colour() override { return decoder_.colour(); }

 private:
  void map_buffers() {
    v4l2_requestbuffers buffers{
        .count = kBufferCount, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
    node_.request(VIDIOC_REQBUFS, &buffers);
    for (std::uint32_t index = 0; index < buffers.count; ++index) {
      v4l2_buffer buffer{.index = index, .type = kCapture, .memory = V4L2_MEMORY_MMAP};
      node_.request(VIDIOC_QUERYBUF, &buffer);
      void* data = ::mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED,
                          node_.descriptor().number(), buffer.m.offset);
      if (data == MAP_FAILED) throw_camera_error(errno);
      mappings_.emplace_back(static_cast<std::uint8_t*>(data), Unmap{buffer.length});
      node_.request(VIDIOC_QBUF, &buffer);
    }
  }

  // Takes every filled buffer, and gives back all but the last sound one. Returns how many it took.
  std::size_t hold_newest() {
    std::size_t count = 0;
    for (; count < mappings_.size(); ++count) {
      v4l2_buffer buffer{.type = kCapture, .memory = V4L2_MEMORY_MMAP};
      if (!node_.try_request(VIDIOC_DQBUF, &buffer)) {
        if (errno == EAGAIN) break;
        throw_camera_error(errno);
      }
      if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0) {
        node_.request(VIDIOC_QBUF, &buffer);
      } else {
        release();
        held_ = buffer;
      }
    }
    return count;
  }

  void release() {
    if (held_) node_.request(VIDIOC_QBUF, &*held_);
    held_.reset();
  }

  std::optional<Frame> decode(const v4l2_buffer& buffer) {
    const double start = steady_seconds();
    const double time = capture_time(buffer);
    const std::optional<ImageView> luma =
        decoder_.luma({mappings_[buffer.index].get(), std::min(buffer.bytesused, buffer.length)});
    if (!luma) return std::nullopt;
    return Frame{*luma, time, time, steady_seconds() - start};
  }

  V4l2Node node_;  // Closing it stops the stream.
  SourceOptions options_;
  V4l2Decoder decoder_;
  double frame_rate_;
  std::vector<Mapping> mappings_;
  std::optional<v4l2_buffer> held_;  // The one that the reader is looking at.
};

}  // namespace

std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const SourceOptions& options) {
  return std::make_unique<V4l2Camera>(std::move(node), options);
}

}  // namespace freckle::io
