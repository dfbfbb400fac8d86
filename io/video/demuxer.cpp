#include "io/video/demuxer.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "io/images/image_buffer.h"
#include "io/sources/waiting.h"

namespace freckle::io {
namespace {

constexpr double kSilenceLimit = 15;  // Seconds.
constexpr double kUnknownFrameRate = 30;

// The length in the header, or 0. One that FFmpeg works out from the file's size proves nothing.
double promised_seconds(const AVFormatContext& input, const AVStream& video) {
  if (std::string_view(input.iformat->name) == "avi") {
    constexpr std::int64_t kWrittenToAPipe = 1 << 30;
    return video.nb_frames < kWrittenToAPipe ? av_q2d(video.time_base) * video.nb_frames : 0;
  }
  const bool is_stated = input.duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
  return is_stated ? static_cast<double>(input.duration) / AV_TIME_BASE : 0;
}

}  // namespace

Demuxer::Demuxer(const std::string& url, const SourceOptions& options)
    : options_(options), is_remote_(!url.starts_with("file:")), heard_at_(steady_seconds()) {
  av_log_set_level(AV_LOG_QUIET);  // Its messages repeat a URL's password.
  open(url);
  const int index = av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0) throw Error("it has no video");
  video_ = input_->streams[index];
  const AVCodecParameters& codec = *video_->codecpar;
  if (codec.codec_id == AV_CODEC_ID_ANSI) throw Error("not a video, but text");  // FFmpeg draws it.
  if (codec.width > 0) check_size(codec.width, codec.height);
}

void Demuxer::open(const std::string& url) {
  AVFormatContext* input = avformat_alloc_context();
  input->interrupt_callback = {should_interrupt, this};
  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "tls_verify", "1", 0);
  int result = avformat_open_input(&input, url.c_str(), nullptr, &settings);
  av_dict_free(&settings);
  input_.reset(input);
  if (result >= 0) result = avformat_find_stream_info(input, nullptr);
  if (result >= 0) return;

  if (result == AVERROR_INVALIDDATA || result == AVERROR(EINVAL)) {
    throw Error("not a video, or one that is cut short or damaged");
  }
  if (is_remote_ && result != AVERROR_PROTOCOL_NOT_FOUND) throw Unavailable(explain(result));
  throw Error(explain(result));
}

// FFmpeg calls this between its own steps of waiting.
int Demuxer::should_interrupt(void* demuxer) {
  Demuxer& self = *static_cast<Demuxer*>(demuxer);
  const double now = steady_seconds();
  if (std::chrono::duration<double>(now - std::max(self.heard_at_, self.idled_at_)) >= kWaitStep) {
    self.idled_at_ = now;
    self.options_.on_idle();
  }
  return self.options_.stop_requested() ||
         (self.is_remote_ && now - self.heard_at_ > kSilenceLimit);
}

std::string Demuxer::explain(int code) const {
  const std::string cause = code == AVERROR_EXIT ? "it is silent" : describe_av_error(code);
  return is_remote_ ? cause + "; check the address and the network" : cause;
}

double Demuxer::frame_rate() const {
  const double rate = av_q2d(av_guess_frame_rate(input_.get(), video_, nullptr));
  return std::isfinite(rate) && rate > 0 ? rate : kUnknownFrameRate;
}

const AVPacket* Demuxer::next() {
  heard_at_ = steady_seconds();
  do {
    av_packet_unref(packet_.get());
    status_ = av_read_frame(input_.get(), packet_.get());
    if (status_ < 0) return nullptr;
    note_progress();
  } while (packet_->stream_index != video_->index);
  return packet_.get();
}

void Demuxer::note_progress() {
  const std::int64_t stamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
  const double tick = av_q2d(input_->streams[packet_->stream_index]->time_base);
  if (stamp == AV_NOPTS_VALUE) return;
  reached_ = std::max(reached_, tick * stamp + tick * packet_->duration);
}

void Demuxer::check_complete() const {
  // Some formats report a broken connection as the end.
  const bool is_broken = input_->pb != nullptr && input_->pb->error < 0;
  const int status = is_broken ? input_->pb->error : status_;
  if (status != AVERROR_EOF) {
    if (is_live()) throw Unavailable(explain(status));
    throw Error("the video is cut short or damaged (" + explain(status) + ")");
  }
  const double promised = promised_seconds(*input_, *video_);
  if (reached_ > 0 && reached_ < 0.98 * promised - 1) {  // Headers round their lengths.
    throw Error("the video is cut short: it ends after " + std::to_string(std::lround(reached_)) +
                " of its " + std::to_string(std::lround(promised)) + " seconds");
  }
}

}  // namespace freckle::io
