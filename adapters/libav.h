// FFmpeg's C interface, with owners. OpenCV's wrapper of it will not do: Debian 12's turns phone
// videos upside down, gives the last frames a time of zero, and freezes when the size changes.
#pragma once

#include <array>
#include <memory>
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

}  // namespace freckle
