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

enum class Packing {
  kPlanar,      // Luma, then a plane of U and one of V, at half the width and height.
  kSemiPlanar,  // Luma, then one plane of both.
  kLumaFirst,   // Luma and chroma in turn.
  kChromaFirst,
  kPlain,  // As its PixelFormat says.
  kJpeg,
};

struct V4l2Format {
  std::string_view name;
  std::uint32_t code = 0;
  Packing packing = Packing::kPlain;
  PixelFormat pixels = PixelFormat::kGrey;  // Of the first plane.
  bool has_v_first = false;
};

// The formats that freckle reads, cheapest first, and grey last so that a window has colour. Those
// that end in M have a buffer for each plane.
inline constexpr auto kV4l2Formats = std::to_array<V4l2Format>({
    {"NV12", V4L2_PIX_FMT_NV12, Packing::kSemiPlanar},
    {"NV21", V4L2_PIX_FMT_NV21, Packing::kSemiPlanar, PixelFormat::kGrey, true},
    {"YUV420", V4L2_PIX_FMT_YUV420, Packing::kPlanar},
    {"YVU420", V4L2_PIX_FMT_YVU420, Packing::kPlanar, PixelFormat::kGrey, true},
    {"NV12M", V4L2_PIX_FMT_NV12M, Packing::kSemiPlanar},
    {"NV21M", V4L2_PIX_FMT_NV21M, Packing::kSemiPlanar, PixelFormat::kGrey, true},
    {"YUV420M", V4L2_PIX_FMT_YUV420M, Packing::kPlanar},
    {"YUYV", V4L2_PIX_FMT_YUYV, Packing::kLumaFirst, PixelFormat::kYuyv},
    {"YVYU", V4L2_PIX_FMT_YVYU, Packing::kLumaFirst, PixelFormat::kYuyv, true},
    {"BGR24", V4L2_PIX_FMT_BGR24, Packing::kPlain, PixelFormat::kBgr},
    {"RGB24", V4L2_PIX_FMT_RGB24, Packing::kPlain, PixelFormat::kRgb},
    {"XBGR32", V4L2_PIX_FMT_XBGR32, Packing::kPlain, PixelFormat::kBgra},
    {"ABGR32", V4L2_PIX_FMT_ABGR32, Packing::kPlain, PixelFormat::kBgra},
    {"BGR32", V4L2_PIX_FMT_BGR32, Packing::kPlain, PixelFormat::kBgra},
    {"RGBX32", V4L2_PIX_FMT_RGBX32, Packing::kPlain, PixelFormat::kRgba},
    {"RGBA32", V4L2_PIX_FMT_RGBA32, Packing::kPlain, PixelFormat::kRgba},
    {"UYVY", V4L2_PIX_FMT_UYVY, Packing::kChromaFirst, PixelFormat::kYuyv},
    {"VYUY", V4L2_PIX_FMT_VYUY, Packing::kChromaFirst, PixelFormat::kYuyv, true},
    {"MJPEG", V4L2_PIX_FMT_MJPEG, Packing::kJpeg},
    {"JPEG", V4L2_PIX_FMT_JPEG, Packing::kJpeg},
    {"GREY", V4L2_PIX_FMT_GREY},
});

// Null for a format that freckle does not read.
const V4l2Format* find_format(std::uint32_t code);

// The nearest size; of those, the nearest to reaching the rate; of those, the cheapest format.
const CameraMode& best_mode(std::span<const CameraMode> modes, const SourceOptions& wanted);

// The code for the mode's format.
std::uint32_t format_code(const CameraMode& mode);

// A frame's bytes. Most formats use only the first.
using V4l2Planes = std::array<std::span<const std::uint8_t>, 3>;

class V4l2Decoder {
 public:
  // `chroma_stride` is for the formats that have a buffer for each plane.
  explicit V4l2Decoder(const v4l2_pix_format& format, std::uint32_t chroma_stride = 0);

  // In place, where the tracker reads the format. Empty for a damaged frame. `planes` must last
  // until the next call.
  std::optional<ImageView> luma(V4l2Planes planes);

  ImageView colour();

 private:
  bool find_planes(V4l2Planes& planes) const;
  [[nodiscard]] ImageView first_plane() const;
  [[nodiscard]] YuvView yuv() const;

  V4l2Format format_;
  ImageView shape_;  // Of the first plane.
  std::ptrdiff_t chroma_stride_;
  bool is_full_range_;
  V4l2Planes planes_;
  ImageBuffer luma_;
  ImageBuffer bgr_;
};

}  // namespace freckle::io
