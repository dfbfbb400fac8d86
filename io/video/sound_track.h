// Turns sound in any codec into a track of AAC, which every browser plays and every container
// takes.
#pragma once

#include <cstdint>
#include <tuple>

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include "adapters/owned.h"
#include "io/video/muxer.h"

namespace freckle::io {

class SoundTrack {
 public:
  // The input's time `origin`, in seconds, becomes the track's zero.
  SoundTrack(const AVStream& input, double origin, Muxer& muxer);

  void write(const AVPacket& packet);
  void finish();

 private:
  struct FreeResampler {
    void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  };

  void decode(const AVPacket* packet);
  void keep_in_step(const AVFrame& sound);
  void queue(const AVFrame& sound);
  void encode(int samples);
  [[nodiscard]] AvOwner<AVFrame> new_frame(int samples) const;

  Muxer& muxer_;
  double origin_;
  AvOwner<AVCodecContext> decoder_;
  int track_;
  const AVCodecContext& encoder_;
  std::tuple<int, int, int> input_kind_;  // Format, rate and channels, which may change.
  std::unique_ptr<SwrContext, FreeResampler> resampler_;
  Owned<AVAudioFifo, av_audio_fifo_free> queued_;
  std::int64_t stamp_ = 0;  // Of the first sample in the queue.
};

}  // namespace freckle::io
