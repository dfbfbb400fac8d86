// V4L2's pixel formats and modes: which to ask for, and how to read a buffer. It opens no device.
#pragma once

#include <linux/videodev2.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "io/images/yuv.h"
#include "io/sources/open.h"

namespace freckle::io {

struct V4l2Format {
  std::string_view name;
  std::uint32_t code = 0;
};

// The formats that freckle reads, cheapest first, and grey last so that a window has colour.
inline constexpr std::array<V4l2Format, 6> kV4l2Formats = {{{"NV12", V4L2_PIX_FMT_NV12},
                                                            {"YUV420", V4L2_PIX_FMT_YUV420},
                                                            {"YUYV", V4L2_PIX_FMT_YUYV},
                                                            {"MJPEG", V4L2_PIX_FMT_MJPEG},
                                                            {"JPEG", V4L2_PIX_FMT_JPEG},
                                                            {"GREY", V4L2_PIX_FMT_GREY}}};

// The nearest size; of those, the nearest to reaching the rate; of those, the cheapest format.
const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& wanted);

// The code for the mode's format.
std::uint32_t format_code(const CameraMode& mode);

class V4l2Decoder {
 public:
  explicit V4l2Decoder(const v4l2_pix_format& format);

  // In place, but for MJPEG. Empty for a damaged frame. `bytes` must last until the next call.
  std::optional<ImageView> luma(std::span<const std::uint8_t> bytes);

  ImageView colour();

 private:
  [[nodiscard]] bool is_jpeg() const;
  [[nodiscard]] std::size_t raw_size() const;
  [[nodiscard]] YuvView raw_view() const;

  v4l2_pix_format format_;
  std::span<const std::uint8_t> bytes_;
  ImageBuffer luma_;
  ImageBuffer bgr_;
};

}  // namespace freckle::io
