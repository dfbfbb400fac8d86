#include "io/video/muxer.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace freckle::io {

void Muxer::Close::operator()(AVFormatContext* output) const {
  avio_closep(&output->pb);
  avformat_free_context(output);
}

Muxer::Muxer(const std::filesystem::path& file, const std::filesystem::path& name) {
  silence_ffmpeg();
  const AVOutputFormat* container = av_guess_format(nullptr, name.extension().c_str(), nullptr);
  if (container == nullptr) throw Error("its extension is not a video's");
  const std::string url = "file:" + file.string();
  AVFormatContext* output = nullptr;
  check_av(avformat_alloc_output_context2(&output, container, nullptr, url.c_str()));
  output_.reset(output);
  check_av(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE));
}

bool Muxer::has_fixed_rate() const { return std::string_view(output_->oformat->name) == "avi"; }

int Muxer::add_track(AvOwner<AVCodecContext> encoder) {
  if (!has_fixed_rate()) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  check_av(avcodec_open2(encoder.get(), nullptr, nullptr));
  AVStream* stream = avformat_new_stream(output_.get(), nullptr);
  check_av(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
  stream->time_base = encoder->time_base;
  stream->avg_frame_rate = encoder->framerate;
  stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
  tracks_.push_back({std::move(encoder)});
  return stream->index;
}

void Muxer::start() {
  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "movflags", "faststart", 0);  // A browser can play it as it loads.
  const int result = avformat_write_header(output_.get(), &settings);
  av_dict_free(&settings);
  check_av(result);
}

void Muxer::write(int track, const AVFrame& frame) { encode(track, &frame); }

void Muxer::end_track(int track, std::int64_t end_stamp) {
  encode(track, nullptr);
  release_held(track, end_stamp);
}

void Muxer::finish() {
  check_av(av_write_trailer(output_.get()));
  check_av(avio_closep(&output_->pb));
}

void Muxer::encode(int track, const AVFrame* frame) {
  AVCodecContext* encoder = tracks_[track].encoder.get();
  check_av(avcodec_send_frame(encoder, frame));
  while (true) {
    AvOwner<AVPacket> packet(av_packet_alloc());
    const int result = avcodec_receive_packet(encoder, packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    check_av(result);
    // A sound encoder's run-up would make some containers shift every track.
    if (packet->pts < 0) continue;
    release_held(track, packet->pts);
    tracks_[track].held = std::move(packet);
  }
}

void Muxer::release_held(int track, std::int64_t end_stamp) {
  const AvOwner<AVPacket> packet = std::move(tracks_[track].held);
  if (!packet) return;
  packet->stream_index = track;
  packet->duration = std::max<std::int64_t>(1, end_stamp - packet->pts);
  av_packet_rescale_ts(packet.get(), encoder(track).time_base, output_->streams[track]->time_base);
  check_av(av_interleaved_write_frame(output_.get(), packet.get()));
}

}  // namespace freckle::io
