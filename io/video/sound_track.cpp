#include "io/video/sound_track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/video/demuxer.h"

namespace freckle::io {
namespace {

constexpr int kSampleRate = 48000;
constexpr int kBitsPerChannelSecond = 96000;
constexpr int kLeastGap = kSampleRate / 100;  // Less is the rounding of stamps.

AvOwner<AVCodecContext> aac_encoder(int channels) {
  AvOwner<AVCodecContext> encoder(avcodec_alloc_context3(avcodec_find_encoder_by_name("aac")));
  av_channel_layout_default(&encoder->ch_layout, channels);
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = kSampleRate;
  encoder->time_base = {1, kSampleRate};
  encoder->bit_rate = kBitsPerChannelSecond * channels;
  return encoder;
}

}  // namespace

SoundTrack::SoundTrack(const AVStream& input, double origin, Muxer& muxer)
    : muxer_(muxer),
      origin_(origin),
      decoder_(open_decoder(input)),
      track_(muxer.add_track(aac_encoder(decoder_->ch_layout.nb_channels == 1 ? 1 : 2))),
      encoder_(muxer.encoder(track_)),
      queued_(av_audio_fifo_alloc(encoder_.sample_fmt, encoder_.ch_layout.nb_channels, 1)) {}

void SoundTrack::write(const AVPacket& packet) { decode(&packet); }

void SoundTrack::finish() {
  decode(nullptr);
  if (const int rest = av_audio_fifo_size(queued_.get()); rest > 0) encode(rest);
  muxer_.end_track(track_, stamp_);
}

// A damaged packet leaves a gap.
void SoundTrack::decode(const AVPacket* packet) {
  avcodec_send_packet(decoder_.get(), packet);
  const AvOwner<AVFrame> sound(av_frame_alloc());
  while (avcodec_receive_frame(decoder_.get(), sound.get()) == 0) {
    keep_in_step(*sound);
    queue(*sound);
    while (av_audio_fifo_size(queued_.get()) >= encoder_.frame_size) encode(encoder_.frame_size);
  }
}

// Sound whose stamps go back, as where recordings were joined, simply follows on.
void SoundTrack::keep_in_step(const AVFrame& sound) {
  if (sound.best_effort_timestamp == AV_NOPTS_VALUE) return;
  const double time = av_q2d(decoder_->pkt_timebase) * sound.best_effort_timestamp - origin_;
  const std::int64_t due = std::llround(time * kSampleRate) - av_audio_fifo_size(queued_.get());
  if (due > stamp_ + kLeastGap) stamp_ = due;
}

void SoundTrack::queue(const AVFrame& sound) {
  const std::tuple kind(sound.format, sound.sample_rate, sound.ch_layout.nb_channels);
  if (std::exchange(input_kind_, kind) != kind) {
    AVChannelLayout from = sound.ch_layout;  // Copies, since old versions want them mutable.
    AVChannelLayout to = encoder_.ch_layout;
    SwrContext* resampler = nullptr;
    check_av(swr_alloc_set_opts2(&resampler, &to, encoder_.sample_fmt, kSampleRate, &from,
                                 static_cast<AVSampleFormat>(sound.format), sound.sample_rate, 0,
                                 nullptr));
    resampler_.reset(resampler);
    check_av(swr_init(resampler));
  }
  const AvOwner<AVFrame> out = new_frame(swr_get_out_samples(resampler_.get(), sound.nb_samples));
  const int count =
      swr_convert(resampler_.get(), out->data, out->nb_samples,
                  const_cast<const std::uint8_t**>(sound.extended_data), sound.nb_samples);
  check_av(count);
  check_av(av_audio_fifo_write(queued_.get(), reinterpret_cast<void**>(out->data), count));
}

void SoundTrack::encode(int samples) {
  const AvOwner<AVFrame> frame = new_frame(samples);
  check_av(av_audio_fifo_read(queued_.get(), reinterpret_cast<void**>(frame->data), samples));
  frame->pts = std::exchange(stamp_, stamp_ + samples);
  muxer_.write(track_, *frame);
}

AvOwner<AVFrame> SoundTrack::new_frame(int samples) const {
  AvOwner<AVFrame> frame(av_frame_alloc());
  frame->format = encoder_.sample_fmt;
  frame->sample_rate = kSampleRate;
  frame->nb_samples = std::max(1, samples);
  check_av(av_channel_layout_copy(&frame->ch_layout, &encoder_.ch_layout));
  check_av(av_frame_get_buffer(frame.get(), 0));
  return frame;
}

}  // namespace freckle::io
