// FFmpeg's C interface, with owners. OpenCV's wrapper of it will not do: Debian 12's turns phone
// videos upside down, gives the last frames a time of zero, and freezes when the size changes.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "freckle/error.h"

namespace freckle {

struct AvFree {
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <class T>
using AvOwner = std::unique_ptr<T, AvFree>;

inline std::string describe_av_error(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

inline void check_av(int result) {
  if (result < 0) throw Error(describe_av_error(result));
}

// Its messages repeat a URL's password.
inline void silence_ffmpeg() {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
}

inline AVPixelFormat format_of(const AVFrame& frame) {
  return static_cast<AVPixelFormat>(frame.format);
}

// Changes a frame's pixel format and size.
class Scaler {
 public:
  // Valid until the next call. YUV comes out as BT.601.
  AVFrame& convert(const AVFrame& frame, AVPixelFormat format, int width, int height) {
    AVFrame& out = *converted_;
    // An encoder may still hold the last one.
    if (out.width != width || out.height != height || out.format != format ||
        av_frame_is_writable(&out) == 0) {
      av_frame_unref(&out);
      out.width = width;
      out.height = height;
      out.format = format;
      check_av(av_frame_get_buffer(&out, 0));
    }
    context_.reset(sws_getCachedContext(context_.release(), frame.width, frame.height,
                                        format_of(frame), width, height, format, SWS_BILINEAR,
                                        nullptr, nullptr, nullptr));
    if (!context_) throw Error("FFmpeg cannot convert its pixel format");
    if (format == AV_PIX_FMT_BGR24) use_colours_of(frame);
    check_av(sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, out.data,
                       out.linesize));
    return out;
  }

 private:
  void use_colours_of(const AVFrame& frame) {
    constexpr int kUnchanged = 1 << 16;  // Of contrast and saturation.
    const int* matrix = sws_getCoefficients(frame.colorspace);
    sws_setColorspaceDetails(context_.get(), matrix, frame.color_range == AVCOL_RANGE_JPEG, matrix,
                             1, 0, kUnchanged, kUnchanged);
  }

  AvOwner<SwsContext> context_;
  AvOwner<AVFrame> converted_{av_frame_alloc()};
};

}  // namespace freckle
