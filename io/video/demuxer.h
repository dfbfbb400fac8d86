// The compressed packets of a file or stream.
#pragma once

#include <cstdarg>
#include <string>

#include "adapters/libav.h"
#include "io/sources/source.h"
#include "io/video/damage.h"

namespace freckle::io {

class Demuxer {
 public:
  // A file's `url` starts with "file:". `options` must outlive this.
  Demuxer(const std::string& url, const SourceOptions& options);
  Demuxer(const Demuxer&) = delete;  // FFmpeg holds its address.
  Demuxer& operator=(const Demuxer&) = delete;

  [[nodiscard]] AVFormatContext& input() const { return *input_; }
  [[nodiscard]] AVStream& video() const { return *video_; }

  // A rate that all its stamps fit. Where they are uneven, it is above the usual one.
  [[nodiscard]] double frame_rate() const;
  [[nodiscard]] double usual_period() const;

  [[nodiscard]] bool is_live() const;
  [[nodiscard]] bool can_open_again() const;
  // As for MJPEG over HTTP, which FFmpeg stamps at 25 frames a second.
  [[nodiscard]] bool has_invented_stamps() const;

  // Of any track. Valid until the next call; null at the end.
  const AVPacket* next();

  [[nodiscard]] DamageMeter& damage() { return damage_; }

  // After the end: throws Unavailable for a broken live stream, and LostFrames for a damaged file.
  void check_complete() const;

 private:
  static int should_interrupt(void* demuxer);
  static void on_log(void* context, int level, const char* format, std::va_list arguments);
  void open(const std::string& url);
  [[nodiscard]] bool has_size() const;
  [[nodiscard]] std::string explain(int code) const;

  const SourceOptions& options_;
  bool is_remote_;
  double heard_at_;
  double idled_at_ = 0;
  DamageMeter damage_;
  AvOwner<AVFormatContext> input_;
  AvOwner<AVPacket> packet_{av_packet_alloc()};
  AVStream* video_ = nullptr;
  int status_ = 0;
};

// Throws Error if FFmpeg has none for the stream's codec.
AvOwner<AVCodecContext> open_decoder(const AVStream& stream, bool is_live = false);

}  // namespace freckle::io
