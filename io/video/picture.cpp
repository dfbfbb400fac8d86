#include "io/video/picture.h"

#include <cmath>
#include <cstring>

namespace freckle::io {
namespace {

const std::uint8_t* display_matrix(const AVFrame& frame, const AVStream& stream) {
  if (const auto* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX))
    return own->data;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVCodecParameters& codec = *stream.codecpar;
  const auto* side = av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data,
                                             AV_PKT_DATA_DISPLAYMATRIX);
  return side != nullptr ? side->data : nullptr;
#else
  return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

bool starts_with_luma_plane(const AVFrame& frame) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  return (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0 &&
         format.comp[0].depth == 8 && format.comp[0].step == 1 && frame.linesize[0] > 0;
}

}  // namespace

io::Orientation orientation_of(const AVFrame& frame, const AVStream& stream) {
  const std::uint8_t* bytes = display_matrix(frame, stream);
  if (bytes == nullptr) return {};
  // It takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
  std::array<std::int32_t, 5> m{};
  std::memcpy(m.data(), bytes, sizeof m);
  if (std::fabs(m[0]) >= std::fabs(m[1])) return {.reverse_x = m[0] < 0, .reverse_y = m[4] < 0};
  return {.reverse_x = m[1] < 0, .reverse_y = m[3] < 0, .swap_axes = true};
}

ImageView PictureConverter::convert(const AVFrame& frame, Orientation orientation) {
  check_size(frame.width, frame.height);
  const bool is_ready = format_ == PixelFormat::kGrey && starts_with_luma_plane(frame);
  const AVFrame& stored = is_ready ? frame : converted(frame);
  return turn_upright({stored.data[0], stored.width, stored.height, stored.linesize[0], format_},
                      orientation, upright_);
}

const AVFrame& PictureConverter::converted(const AVFrame& frame) {
  const AVPixelFormat target = format_ == PixelFormat::kGrey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
  AVFrame& out = *converted_;
  if (out.width != frame.width || out.height != frame.height) {
    av_frame_unref(&out);
    out.width = frame.width;
    out.height = frame.height;
    out.format = target;
    check_av(av_frame_get_buffer(&out, 0));
  }
  scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height,
                                     static_cast<AVPixelFormat>(frame.format), out.width,
                                     out.height, target, SWS_BILINEAR, nullptr, nullptr, nullptr));
  if (!scaler_) throw Error("FFmpeg cannot convert its pixel format");
  check_av(sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, out.data,
                     out.linesize));
  return out;
}

}  // namespace freckle::io
