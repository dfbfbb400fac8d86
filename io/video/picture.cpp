#include "io/video/picture.h"

#include <cmath>
#include <cstring>

#include "io/images/stretch.h"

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
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(format_of(frame));
  return (format.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0 &&
         format.comp[0].depth == 8 && format.comp[0].step == 1 && frame.linesize[0] > 0;
}

io::Orientation orientation_of(const AVFrame& frame, const AVStream& stream) {
  const std::uint8_t* bytes = display_matrix(frame, stream);
  if (bytes == nullptr) return {};
  // It takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y).
  std::array<std::int32_t, 5> m{};
  std::memcpy(m.data(), bytes, sizeof m);
  if (std::fabs(m[0]) >= std::fabs(m[1])) return {.reverse_x = m[0] < 0, .reverse_y = m[4] < 0};
  return {.reverse_x = m[1] < 0, .reverse_y = m[3] < 0, .swap_axes = true};
}

}  // namespace

Presentation presentation_of(AVFrame& frame, AVStream& stream) {
  const Orientation orientation = orientation_of(frame, stream);
  AVRational aspect =
      av_guess_sample_aspect_ratio(nullptr, &stream, frame.width > 0 ? &frame : nullptr);
  if (orientation.swap_axes) aspect = av_inv_q(aspect);
  return {orientation, pixel_aspect_of(aspect.num, aspect.den)};
}

ImageView PictureConverter::convert(const AVFrame& frame, const Presentation& presentation) {
  check_size(frame.width, frame.height);
  const bool is_grey = format_ == PixelFormat::kGrey;
  const AVPixelFormat target = is_grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
  const AVFrame& plain = is_grey && starts_with_luma_plane(frame)
                             ? frame
                             : scaler_.convert(frame, target, frame.width, frame.height);
  const ImageView stored{plain.data[0], plain.width, plain.height, plain.linesize[0], format_};
  return stretch(turn_upright(stored, presentation.orientation, upright_),
                 presentation.pixel_aspect, stretched_);
}

}  // namespace freckle::io
