#include "io/cameras/v4l2_camera.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/cameras/v4l2_format.h"
#include "io/sources/waiting.h"

namespace freckle::io {
namespace {

constexpr std::uint32_t kBufferCount = 4;

struct Unmap {
  std::size_t size;
  void operator()(std::uint8_t* data) const { ::munmap(data, size); }
};
using Mapping = std::unique_ptr<std::uint8_t, Unmap>;

// A buffer's description, in one shape for the single-planar and the multi-planar interface.
class Buffer {
 public:
  explicit Buffer(const V4l2Node& node, std::uint32_t index = 0)
      : buffer_{.index = index, .type = node.buffer_type(), .memory = V4L2_MEMORY_MMAP} {
    if (is_multi_planar()) buffer_.length = planes_.size();
  }

  // The argument of a request.
  v4l2_buffer* get() {
    if (is_multi_planar()) buffer_.m.planes = planes_.data();
    return &buffer_;
  }
  const v4l2_buffer* operator->() const { return &buffer_; }

  [[nodiscard]] std::size_t plane_count() const { return is_multi_planar() ? buffer_.length : 1; }
  [[nodiscard]] v4l2_plane plane(std::size_t i) const {
    if (is_multi_planar()) return planes_[i];
    return {.bytesused = buffer_.bytesused, .length = buffer_.length, .m = {buffer_.m.offset}};
  }

 private:
  [[nodiscard]] bool is_multi_planar() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer_.type); }

  v4l2_buffer buffer_;
  std::array<v4l2_plane, std::tuple_size_v<V4l2Planes>> planes_{};
};

V4l2Decoder set_format(const V4l2Node& node, const CameraMode& mode) {
  v4l2_format format{.type = node.buffer_type()};
  // Both interfaces' formats start with these three.
  format.fmt.pix = {.width = static_cast<std::uint32_t>(mode.width),
                    .height = static_cast<std::uint32_t>(mode.height),
                    .pixelformat = format_code(mode)};
  node.request(VIDIOC_S_FMT, &format);
  if (format.fmt.pix.pixelformat != format_code(mode)) {
    throw Error("it lists " + mode.format + " but refuses it; try another size");
  }
  if (!V4L2_TYPE_IS_MULTIPLANAR(format.type)) return V4l2Decoder(format.fmt.pix);
  const v4l2_pix_format_mplane planar = format.fmt.pix_mp;
  return V4l2Decoder({.width = planar.width,
                      .height = planar.height,
                      .pixelformat = planar.pixelformat,
                      .bytesperline = planar.plane_fmt[0].bytesperline,
                      .quantization = planar.quantization},
                     planar.num_planes > 1 ? planar.plane_fmt[1].bytesperline : 0);
}

// Returns the rate that the driver chose. Some have only one, and refuse the request.
double set_rate(const V4l2Node& node, double wanted) {
  v4l2_streamparm parameters{.type = node.buffer_type()};
  v4l2_fract& interval = parameters.parm.capture.timeperframe;
  interval = {1000, static_cast<std::uint32_t>(std::lround(1000 * wanted))};
  const bool is_set = node.try_request(VIDIOC_S_PARM, &parameters);
  return is_set && rate_of(interval) > 0 ? rate_of(interval) : wanted;
}

double capture_time(const Buffer& buffer) {
  // On Linux, steady_clock is CLOCK_MONOTONIC.
  const bool is_steady =
      (buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  return is_steady ? buffer->timestamp.tv_sec + 1e-6 * buffer->timestamp.tv_usec : steady_seconds();
}

class V4l2Camera : public Source {
 public:
  V4l2Camera(V4l2Node node, const CameraMode& mode, SourceOptions options)
      : node_(std::move(node)),
        options_(std::move(options)),
        decoder_(set_format(node_, mode)),
        frame_rate_(set_rate(node_, options_.frame_rate)) {
    map_buffers();
    std::uint32_t type = node_.buffer_type();
    if (node_.try_request(VIDIOC_STREAMON, &type)) return;
    const int error = errno;
    if (error == EIO && node_.is_loopback()) throw Unavailable("no program is feeding it");
    throw_camera_error(error);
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
        .count = kBufferCount, .type = node_.buffer_type(), .memory = V4L2_MEMORY_MMAP};
    node_.request(VIDIOC_REQBUFS, &buffers);
    for (std::uint32_t index = 0; index < buffers.count; ++index) {
      Buffer buffer(node_, index);
      node_.request(VIDIOC_QUERYBUF, buffer.get());
      std::vector<Mapping>& planes = mappings_.emplace_back();
      for (std::size_t i = 0; i < buffer.plane_count(); ++i) {
        const v4l2_plane plane = buffer.plane(i);
        void* data = ::mmap(nullptr, plane.length, PROT_READ, MAP_SHARED,
                            node_.descriptor().number(), plane.m.mem_offset);
        if (data == MAP_FAILED) throw_camera_error(errno);
        planes.emplace_back(static_cast<std::uint8_t*>(data), Unmap{plane.length});
      }
      node_.request(VIDIOC_QBUF, buffer.get());
    }
  }

  // Takes every filled buffer, and gives back all but the last sound one. Returns how many it took.
  std::size_t hold_newest() {
    std::size_t count = 0;
    for (; count < mappings_.size(); ++count) {
      Buffer buffer(node_);
      if (!node_.try_request(VIDIOC_DQBUF, buffer.get())) {
        if (errno == EAGAIN) break;
        throw_camera_error(errno);
      }
      if ((buffer->flags & V4L2_BUF_FLAG_ERROR) != 0) {
        node_.request(VIDIOC_QBUF, buffer.get());
      } else {
        release();
        held_ = buffer;
      }
    }
    return count;
  }

  void release() {
    if (held_) node_.request(VIDIOC_QBUF, held_->get());
    held_.reset();
  }

  std::optional<Frame> decode(const Buffer& buffer) {
    const double start = steady_seconds();
    const double time = capture_time(buffer);
    V4l2Planes planes;
    for (std::size_t i = 0; i < buffer.plane_count(); ++i) {
      const v4l2_plane plane = buffer.plane(i);
      const std::uint32_t end = std::min(plane.bytesused, plane.length);
      planes[i] = std::span(mappings_[buffer->index][i].get(), end)
                      .subspan(std::min(plane.data_offset, end));
    }
    const std::optional<ImageView> luma = decoder_.luma(planes);
    if (!luma) return std::nullopt;
    return Frame{*luma, time, time, steady_seconds() - start};
  }

  V4l2Node node_;  // Closing it stops the stream.
  SourceOptions options_;
  V4l2Decoder decoder_;
  double frame_rate_;
  std::vector<std::vector<Mapping>> mappings_;  // By buffer and plane.
  std::optional<Buffer> held_;                  // The one that the reader is looking at.
};

}  // namespace

std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const SourceOptions& options) {
  const std::vector<CameraMode> modes = node.modes(options);
  if (modes.empty()) throw Error(kNoUsableFormat);
  return open_v4l2_camera(std::move(node), best_mode(modes, options), options);
}

std::unique_ptr<Source> open_v4l2_camera(V4l2Node node, const CameraMode& mode,
                                         const SourceOptions& options) {
  return std::make_unique<V4l2Camera>(std::move(node), mode, options);
}

}  // namespace freckle::io
