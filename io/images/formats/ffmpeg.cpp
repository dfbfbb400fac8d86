// The formats that hold no rotation, and need no library of their own.
#include <algorithm>
#include <array>

#include "adapters/libav.h"
#include "io/images/formats/formats.h"
#include "io/images/formats/samples.h"

namespace freckle::io {
namespace {

// The decoder asks for this once it has read the header.
int get_buffer_within_limit(AVCodecContext* decoder, AVFrame* frame, int flags) {
  if (std::max(decoder->width, decoder->height) > kMaxImageSide) return AVERROR(ERANGE);
  return avcodec_default_get_buffer2(decoder, frame, flags);
}

// FFmpeg would give the rows that are there, without an error.
bool is_gif_without_trailer(const EncodedImage& image) {
  const auto last = std::find_if(image.bytes.rbegin(), image.bytes.rend(),
                                 [](std::uint8_t byte) { return byte > ' '; });
  return image.format.name == "GIF" && *last != ';';
}

AvOwner<AVFrame> first_frame(const EncodedImage& image) {
  const std::string name(image.format.name);
  const AVCodec* codec = avcodec_find_decoder_by_name(image.format.ffmpeg_codec);
  if (codec == nullptr) throw Error("it is " + name + ", which this FFmpeg cannot read");
  const AvOwner<AVCodecContext> decoder(avcodec_alloc_context3(codec));
  decoder->get_buffer2 = get_buffer_within_limit;
  check_av(avcodec_open2(decoder.get(), codec, nullptr));

  const AvOwner<AVPacket> packet(av_packet_alloc());
  check_av(av_new_packet(packet.get(), static_cast<int>(image.bytes.size())));
  std::ranges::copy(image.bytes, packet->data);
  AvOwner<AVFrame> frame(av_frame_alloc());
  if (avcodec_send_packet(decoder.get(), packet.get()) >= 0 &&
      avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
    return frame;
  }
  if (decoder->width > 0) {
    check_size(decoder->width, decoder->height);
    image.fail();
  }
  // FFmpeg does not tell a bad header from one that is above its own limit.
  throw Error("the " + name + " is outside the limit of " + std::to_string(kMaxImageSide) +
              " pixels a side, or its header is damaged");
}

}  // namespace

DecodedImage decode_with_ffmpeg(const EncodedImage& image) {
  silence_ffmpeg();
  if (is_gif_without_trailer(image)) image.fail();
  const AvOwner<AVFrame> frame = first_frame(image);

  const AVPixFmtDescriptor& stored = *av_pix_fmt_desc_get(format_of(*frame));
  const bool is_grey = stored.nb_components == 1 && (stored.flags & AV_PIX_FMT_FLAG_PAL) == 0;
  const bool is_deep = stored.comp[0].depth > 8;
  const AVPixelFormat grey = is_deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
  const AVPixelFormat rgba = is_deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
  Scaler scaler;
  const AVFrame& plain = scaler.convert(*frame, is_grey ? grey : rgba, frame->width, frame->height);
  return {
      flatten(image.wanted, {plain.data[0], plain.width, plain.height, plain.linesize[0],
                             is_grey ? 1 : 4, is_deep ? SampleType::k16Bit : SampleType::k8Bit})};
}

}  // namespace freckle::io
