#include "io/video/original.h"

#include <algorithm>
#include <vector>

namespace freckle::io {
namespace {

int find_sound(const Demuxer& demuxer) {
  const AVCodec* decoder = nullptr;  // Asking for it leaves out the tracks that have none.
  return av_find_best_stream(&demuxer.input(), AVMEDIA_TYPE_AUDIO, -1, demuxer.video().index,
                             &decoder, 0);
}

}  // namespace

Original::Original(const Recording& recording, Muxer& muxer)
    : demuxer_(recording.url, options_),
      sound_index_(find_sound(demuxer_)),
      first_stamp_(recording.first_stamp),
      origin_(first_stamp_) {
  if (sound_index_ >= 0) {
    const AVStream& sound = *demuxer_.input().streams[sound_index_];
    if (sound.start_time != AV_NOPTS_VALUE) {
      origin_ = std::min(origin_, av_q2d(sound.time_base) * sound.start_time);
    }
    sound_.emplace(sound, origin_, muxer);
  }
  advance();
}

void Original::copy_sound_until(double time) {
  for (; packet_ != nullptr && time_of(*packet_) < time; advance()) {
    if (packet_->stream_index == sound_index_) sound_->write(*packet_);
  }
}

double Original::finish(double last_time, double cut_time) {
  constexpr double kRounding = 1e-4;
  const auto was_whole = [&] { return last_picture_time_ < last_time + kRounding; };
  copy_sound_until(cut_time);
  std::vector<AvOwner<AVPacket>> rest;
  for (; packet_ != nullptr && was_whole(); advance()) {
    if (packet_->stream_index == sound_index_) rest.emplace_back(av_packet_clone(packet_));
  }
  if (!was_whole()) rest.clear();
  for (const AvOwner<AVPacket>& packet : rest) sound_->write(*packet);
  if (sound_) sound_->finish();
  return was_whole() && end() > last_time + kRounding ? end() : cut_time;
}

// Where frames are reordered, the last one's packet may have another's length. A header that
// promises much more than there is belongs to a file that was cut.
double Original::end() const {
  constexpr double kMostMissing = 0.5;
  const AVStream& video = demuxer_.video();
  const double stated = first_time() + av_q2d(video.time_base) * video.duration;
  return stated > pictures_end_ && stated < pictures_end_ + kMostMissing ? stated : pictures_end_;
}

double Original::time_of(const AVPacket& packet) const {
  const std::int64_t stamp = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  const double tick = av_q2d(demuxer_.input().streams[packet.stream_index]->time_base);
  return stamp != AV_NOPTS_VALUE ? tick * stamp - origin_ : 0;
}

void Original::advance() {
  packet_ = demuxer_.next();
  const AVStream& video = demuxer_.video();
  if (packet_ == nullptr || packet_->stream_index != video.index) return;
  if ((packet_->flags & AV_PKT_FLAG_DISCARD) != 0 || time_of(*packet_) < last_picture_time_) return;
  last_picture_time_ = time_of(*packet_);
  pictures_end_ = last_picture_time_ + av_q2d(video.time_base) * packet_->duration;
}

}  // namespace freckle::io
