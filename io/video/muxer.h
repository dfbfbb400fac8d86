// Encodes frames into the tracks of a file.
#pragma once

#include <filesystem>
#include <vector>

#include "adapters/libav.h"

namespace freckle::io {

class Muxer {
 public:
  // The container is the one that the extension of `name` stands for.
  Muxer(const std::filesystem::path& file, const std::filesystem::path& name);

  // Whether it has no stamps, but a place for a frame at each tick, as AVI does.
  [[nodiscard]] bool has_fixed_rate() const;

  // Opens `encoder`, and returns its track's number. All tracks come before start().
  int add_track(AvOwner<AVCodecContext> encoder);
  [[nodiscard]] const AVCodecContext& encoder(int track) const { return *tracks_[track].encoder; }
  void start();

  // The frame's stamp is in its encoder's ticks. It lasts until the next one, or the track's end.
  void write(int track, const AVFrame& frame);
  void end_track(int track, std::int64_t end_stamp);

  void finish();

 private:
  struct Close {
    void operator()(AVFormatContext* output) const;
  };
  struct Track {
    AvOwner<AVCodecContext> encoder;
    AvOwner<AVPacket> held;  // Until its length is known.
  };

  void encode(int track, const AVFrame* frame);
  void release_held(int track, std::int64_t end_stamp);

  std::unique_ptr<AVFormatContext, Close> output_;
  std::vector<Track> tracks_;
};

}  // namespace freckle::io
