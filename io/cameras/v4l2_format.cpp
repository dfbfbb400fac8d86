#include "io/cameras/v4l2_format.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/images/jpeg.h"

namespace freckle::io {
namespace {

const V4l2Format* format_of(const CameraMode& mode) {
  return std::ranges::find(kV4l2Formats, mode.format, &V4l2Format::name);
}

}  // namespace

const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& wanted) {
  const auto misfit = [](double size, double target) { return std::abs(std::log(size / target)); };
  return *std::ranges::min_element(modes, {}, [&](const CameraMode& mode) {
    const double enough = 0.98 * wanted.frame_rate;  // 29.97 will do for 30.
    const double rate = mode.frame_rate > 0 ? std::min(mode.frame_rate, enough) : enough;
    return std::tuple(misfit(mode.width, wanted.width) + misfit(mode.height, wanted.height), -rate,
                      format_of(mode));
  });
}

std::uint32_t format_code(const CameraMode& mode) { return format_of(mode)->code; }

V4l2Decoder::V4l2Decoder(const v4l2_pix_format& format) : format_(format) {
  check_size(format.width, format.height);
  const std::uint32_t row = format.width * (format.pixelformat == V4L2_PIX_FMT_YUYV ? 2 : 1);
  format_.bytesperline = std::max(format.bytesperline, row);  // Some drivers leave it at zero.
}

std::optional<ImageView> V4l2Decoder::luma(std::span<const std::uint8_t> bytes) {
  bytes_ = bytes;
  if (!is_jpeg()) return bytes.size() >= raw_size() ? std::optional(raw_view().luma) : std::nullopt;
  try {
    decode_jpeg(bytes, PixelFormat::kGrey, luma_);
    return luma_.view();
  } catch (const Error&) {
    return std::nullopt;  // USB cameras lose part of a frame now and then.
  }
}

ImageView V4l2Decoder::colour() {
  if (!is_jpeg()) return to_bgr(raw_view(), bgr_);
  decode_jpeg(bytes_, PixelFormat::kBgr, bgr_);
  return bgr_.view();
}

bool V4l2Decoder::is_jpeg() const {
  return format_.pixelformat == V4L2_PIX_FMT_MJPEG || format_.pixelformat == V4L2_PIX_FMT_JPEG;
}

std::size_t V4l2Decoder::raw_size() const {
  const bool is_planar =
      format_.pixelformat == V4L2_PIX_FMT_NV12 || format_.pixelformat == V4L2_PIX_FMT_YUV420;
  return std::size_t{format_.bytesperline} * format_.height +
         (is_planar ? 2 * chroma_plane_size(format_.bytesperline, format_.height) : 0);
}

YuvView V4l2Decoder::raw_view() const {
  const auto stride = static_cast<std::ptrdiff_t>(format_.bytesperline);
  ImageView luma{bytes_.data(), static_cast<int>(format_.width), static_cast<int>(format_.height),
                 stride};
  YuvView frame{.luma = luma, .full_range = true};
  if (format_.pixelformat == V4L2_PIX_FMT_YUYV) {
    luma.format = PixelFormat::kYuyv;
    luma.width -= luma.width % 2;  // The last of an odd number would have no V.
    frame = {luma, luma.data + 1, luma.data + 3, stride, 4, {1, 0}};
  } else if (format_.pixelformat == V4L2_PIX_FMT_NV12) {
    frame = {luma, luma.row(luma.height), luma.row(luma.height) + 1, stride, 2};
  } else if (format_.pixelformat == V4L2_PIX_FMT_YUV420) {
    frame = planar_yuv(luma);
  }
  frame.full_range |= format_.quantization == V4L2_QUANTIZATION_FULL_RANGE;
  return frame;
}

}  // namespace freckle::io
