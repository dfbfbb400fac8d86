#include "io/cameras/v4l2_format.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "io/images/jpeg.h"

namespace freckle::io {
namespace {

auto format_of(const CameraMode& mode) {
  return std::ranges::find(kV4l2Formats, mode.format, &V4l2Format::name);
}

// From each pixel of `image`, the bytes at `offsets`.
template <std::size_t kCount>
ImageView pick_bytes(const ImageView& image, std::array<int, kCount> offsets, ImageBuffer& picked) {
  picked.reshape(image.width, image.height, kCount == 1 ? PixelFormat::kGrey : PixelFormat::kBgr);
  const int step = bytes_per_pixel(image.format);
  std::uint8_t* out = picked.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* pixel = image.row(y);
    for (int x = image.width; x > 0; --x, pixel += step) {
      for (const int offset : offsets) *out++ = pixel[offset];
    }
  }
  return picked.view();
}

ImageView plain_to_bgr(const ImageView& image, ImageBuffer& bgr) {
  if (image.format == PixelFormat::kBgr) return image;
  if (image.format == PixelFormat::kGrey) return pick_bytes(image, std::array{0, 0, 0}, bgr);
  if (image.format == PixelFormat::kBgra) return pick_bytes(image, std::array{0, 1, 2}, bgr);
  return pick_bytes(image, std::array{2, 1, 0}, bgr);
}

}  // namespace

const V4l2Format* find_format(std::uint32_t code) {
  const auto format = std::ranges::find(kV4l2Formats, code, &V4l2Format::code);
  return format != kV4l2Formats.end() ? &*format : nullptr;
}

const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& wanted) {
  const auto misfit = [](double size, double target) { return std::abs(std::log(size / target)); };
  return *std::ranges::min_element(modes, {}, [&](const CameraMode& mode) {
    return std::tuple(misfit(mode.width, wanted.width) + misfit(mode.height, wanted.height),
                      -rate_towards(wanted.frame_rate, mode.frame_rate), format_of(mode));
  });
}

std::uint32_t format_code(const CameraMode& mode) { return format_of(mode)->code; }

V4l2Decoder::V4l2Decoder(const v4l2_pix_format& format, std::uint32_t chroma_stride)
    : format_(*find_format(format.pixelformat)),
      is_full_range_(format.quantization == V4L2_QUANTIZATION_FULL_RANGE) {
  check_size(format.width, format.height);
  const std::uint32_t row = format.width * bytes_per_pixel(format_.pixels);
  shape_ = {nullptr, static_cast<int>(format.width), static_cast<int>(format.height),
            static_cast<std::ptrdiff_t>(std::max(format.bytesperline, row)),  // Some leave it at 0.
            format_.pixels};
  // The last of an odd number would have no V.
  if (shape_.format == PixelFormat::kYuyv) shape_.width -= shape_.width % 2;
  const std::ptrdiff_t half = (shape_.stride + 1) / 2;
  const std::ptrdiff_t usual = format_.packing == Packing::kPlanar ? half : 2 * half;
  chroma_stride_ = chroma_stride > 0 ? static_cast<std::ptrdiff_t>(chroma_stride) : usual;
}

std::optional<ImageView> V4l2Decoder::luma(V4l2Planes planes) {
  if (format_.packing == Packing::kJpeg) {
    try {
      decode_jpeg(planes[0], PixelFormat::kGrey, luma_);
    } catch (const Error&) {
      return std::nullopt;  // USB cameras lose part of a frame now and then.
    }
    planes_ = planes;
    return luma_.view();
  }
  if (!find_planes(planes)) return std::nullopt;
  planes_ = planes;
  // A view from its second byte would end past the buffer.
  if (format_.packing == Packing::kChromaFirst)
    return pick_bytes(first_plane(), std::array{1}, luma_);
  return first_plane();
}

ImageView V4l2Decoder::colour() {
  if (format_.packing == Packing::kPlain) return plain_to_bgr(first_plane(), bgr_);
  if (format_.packing != Packing::kJpeg) return to_bgr(yuv(), bgr_);
  decode_jpeg(planes_[0], PixelFormat::kBgr, bgr_);
  return bgr_.view();
}

// A plane without a buffer of its own follows the one before. Returns whether all are whole.
bool V4l2Decoder::find_planes(V4l2Planes& planes) const {
  const int count = format_.packing == Packing::kPlanar       ? 3
                    : format_.packing == Packing::kSemiPlanar ? 2
                                                              : 1;
  for (int i = 0; i < count; ++i) {
    const std::size_t size =
        i == 0 ? shape_.stride * shape_.height : chroma_stride_ * ((shape_.height + 1) / 2);
    if (planes[i].size() < size) return false;
    if (i + 1 < count && planes[i + 1].empty()) planes[i + 1] = planes[i].subspan(size);
  }
  return true;
}

ImageView V4l2Decoder::first_plane() const {
  ImageView plane = shape_;
  plane.data = planes_[0].data();
  return plane;
}

YuvView V4l2Decoder::yuv() const {
  YuvView frame{first_plane(), planes_[1].data(), planes_[2].data(), chroma_stride_};
  if (format_.packing == Packing::kSemiPlanar) {
    frame.v = frame.u + 1;
    frame.chroma_step = 2;
  } else if (format_.packing != Packing::kPlanar) {
    const int luma_at = format_.packing == Packing::kChromaFirst ? 1 : 0;
    const std::uint8_t* u = frame.luma.data + 1 - luma_at;
    frame = {frame.luma, u, u + 2, shape_.stride, 4, {1, 0}};
    frame.luma.data += luma_at;
  }
  if (format_.has_v_first) std::swap(frame.u, frame.v);
  frame.full_range = is_full_range_;
  return frame;
}

}  // namespace freckle::io
