#include "io/images/yuv.h"

#include <algorithm>

namespace freckle::io {
namespace {

// In 256ths.
struct Matrix {
  int black, luma, red_v, green_u, green_v, blue_u;
};
constexpr Matrix kVideoRange{16, 298, 409, -100, -208, 516};
constexpr Matrix kFullRange{0, 256, 359, -88, -183, 454};

std::ptrdiff_t subsampled(std::ptrdiff_t size, int shift) { return ((size - 1) >> shift) + 1; }

std::uint8_t to_byte(int in_256ths) { return std::clamp((in_256ths + 128) >> 8, 0, 255); }

// `frame` is a copy, so that the compiler knows that writing pixels cannot change it.
void convert_row(YuvView frame, int y, std::uint8_t* out) {
  const Matrix matrix = frame.full_range ? kFullRange : kVideoRange;
  const int luma_step = bytes_per_pixel(frame.luma.format);
  const std::uint8_t* lumas = frame.luma.row(y);
  const std::ptrdiff_t chroma_row = (y >> frame.subsampling.down) * frame.chroma_stride;
  for (int x = 0; x < frame.luma.width; ++x) {
    const std::ptrdiff_t at = chroma_row + (x >> frame.subsampling.across) * frame.chroma_step;
    const int u = frame.u != nullptr ? frame.u[at] - 128 : 0;
    const int v = frame.u != nullptr ? frame.v[at] - 128 : 0;
    const int luma = matrix.luma * (lumas[x * luma_step] - matrix.black);
    *out++ = to_byte(luma + matrix.blue_u * u);
    *out++ = to_byte(luma + matrix.green_u * u + matrix.green_v * v);
    *out++ = to_byte(luma + matrix.red_v * v);
  }
}

}  // namespace

std::size_t chroma_plane_size(std::ptrdiff_t luma_stride, int height, Subsampling subsampling) {
  return subsampled(luma_stride, subsampling.across) * subsampled(height, subsampling.down);
}

YuvView planar_yuv(const ImageView& luma, Subsampling subsampling) {
  const std::uint8_t* u = luma.row(luma.height);
  return {.luma = luma,
          .u = u,
          .v = u + chroma_plane_size(luma.stride, luma.height, subsampling),
          .chroma_stride = subsampled(luma.stride, subsampling.across),
          .subsampling = subsampling};
}

ImageView to_bgr(const YuvView& frame, ImageBuffer& bgr) {
  bgr.reshape(frame.luma.width, frame.luma.height, PixelFormat::kBgr);
  for (int y = 0; y < bgr.height; ++y) convert_row(frame, y, bgr.row(y));
  return bgr.view();
}

}  // namespace freckle::io
