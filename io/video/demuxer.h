// The compressed packets of a file's or stream's main video.
#pragma once

#include <string>

#include "adapters/libav.h"
#include "io/sources/source.h"

namespace freckle::io {

class Demuxer {
 public:
  // A file's `url` starts with "file:". `options` must outlive this.
  Demuxer(const std::string& url, const SourceOptions& options);
  Demuxer(const Demuxer&) = delete;  // FFmpeg holds its address.
  Demuxer& operator=(const Demuxer&) = delete;

  [[nodiscard]] const AVStream& video() const { return *video_; }
  [[nodiscard]] double frame_rate() const;
  [[nodiscard]] bool is_live() const { return is_remote_ && input_->duration == AV_NOPTS_VALUE; }

  // Valid until the next call; null at the end.
  const AVPacket* next();

  // After the end: throws Error if it came too soon.
  void check_complete() const;

 private:
  static int should_interrupt(void* demuxer);
  void open(const std::string& url);
  void note_progress();
  [[nodiscard]] std::string explain(int code) const;

  const SourceOptions& options_;
  bool is_remote_;
  double heard_at_;
  double idled_at_ = 0;
  AvOwner<AVFormatContext> input_;
  AvOwner<AVPacket> packet_{av_packet_alloc()};
  AVStream* video_ = nullptr;
  double reached_ = 0;  // Seconds, in any of its tracks.
  int status_ = 0;
};

}  // namespace freckle::io
