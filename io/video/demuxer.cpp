#include "io/video/demuxer.h"

#include <algorithm>
#include <cmath>
#include <string_view>

extern "C" {
#include <libavutil/opt.h>
}

#include "io/images/image_buffer.h"
#include "io/sources/waiting.h"

namespace freckle::io {
namespace {

constexpr double kSilenceLimit = 15;  // Seconds.
constexpr double kUnknownFrameRate = 30;

// A playlist's parts are opened through this too, but without the playlist's settings.
int open_with_checked_certificate(AVFormatContext* input, AVIOContext** bytes, const char* url,
                                  int flags, AVDictionary** settings) {
  static const auto open = AvOwner<AVFormatContext>(avformat_alloc_context())->io_open;
  AVDictionary* own = nullptr;
  if (settings == nullptr) settings = &own;
  av_dict_set(settings, "tls_verify", "1", 0);
  const int result = open(input, bytes, url, flags, settings);
  av_dict_free(&own);
  return result;
}

// RTSP makes its own connection, and only in recent versions can it be told to check.
bool can_check_rtsps_certificates() {
  const AVInputFormat* rtsp = av_find_input_format("rtsp");
  const AVClass* settings = rtsp != nullptr ? rtsp->priv_class : nullptr;
  return av_opt_find(&settings, "tls_verify", nullptr, 0, AV_OPT_SEARCH_FAKE_OBJ) != nullptr;
}

double rate_or(AVRational fraction, double fallback) {
  const double rate = av_q2d(fraction);
  return std::isfinite(rate) && rate > 0 ? rate : fallback;
}

}  // namespace

Demuxer::Demuxer(const std::string& url, const SourceOptions& options)
    : options_(options), is_remote_(!url.starts_with("file:")), heard_at_(steady_seconds()) {
  static std::once_flag listening;
  std::call_once(listening, av_log_set_callback, on_log);
  if (url.starts_with("rtsps:") && !can_check_rtsps_certificates()) {
    throw Error(
        "this version of FFmpeg cannot check an RTSP server's certificate; if you trust the "
        "network, use `ffmpeg -i URL -f yuv4mpegpipe - | freckle track -`");
  }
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
  input->io_open = open_with_checked_certificate;
  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "tls_verify", "1", 0);
  av_dict_set(&settings, "rtsp_flags", "prefer_tcp", 0);  // Firewalls drop UDP without a word.
  int result = avformat_open_input(&input, url.c_str(), nullptr, &settings);
  av_dict_free(&settings);
  input_.reset(input);
  if (result >= 0) {
    // Measuring an invented rate would hold up the first frame for seconds.
    if (is_live() && has_invented_stamps()) input->max_analyze_duration = 1;
    result = avformat_find_stream_info(input, nullptr);
  }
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

// The log is the only place where a demuxer tells of the bytes that it skips. None of it is
// printed.
void Demuxer::on_log(void* context, int level, const char* /*format*/, std::va_list /*arguments*/) {
  if (level > AV_LOG_ERROR || context == nullptr) return;
  if (*static_cast<const AVClass**>(context) != avformat_get_class()) return;
  const AVIOInterruptCB& owner = static_cast<AVFormatContext*>(context)->interrupt_callback;
  if (owner.callback != should_interrupt) return;
  static_cast<Demuxer*>(owner.opaque)->damage_.note_container_error();
}

std::string Demuxer::explain(int code) const {
  std::string cause = code == AVERROR_EXIT ? "it is silent" : describe_av_error(code);
  if (!is_remote_) return cause;
  // A certificate that is refused gives no error of its own.
  return cause + (code == AVERROR(EIO) ? "; check the address, the network and its certificate"
                                       : "; check the address and the network");
}

double Demuxer::frame_rate() const {
  return rate_or(av_guess_frame_rate(input_.get(), video_, nullptr), kUnknownFrameRate);
}

double Demuxer::usual_period() const {
  return 1 / std::min(frame_rate(), rate_or(video_->avg_frame_rate, frame_rate()));
}

bool Demuxer::has_size() const { return input_->pb != nullptr && avio_size(input_->pb) > 0; }

bool Demuxer::is_live() const {
  const bool may_skip = is_remote_ || (options_.real_time && !options_.every_frame);
  return may_skip && !has_size() && input_->duration == AV_NOPTS_VALUE;
}

bool Demuxer::can_open_again() const { return !is_live() && has_size(); }

bool Demuxer::has_invented_stamps() const {
  const AVInputFormat& format = *input_->iformat;
  return (format.flags & AVFMT_NOTIMESTAMPS) != 0 ||
         std::string_view(format.name).ends_with("_pipe");
}

const AVPacket* Demuxer::next() {
  heard_at_ = steady_seconds();
  av_packet_unref(packet_.get());
  status_ = av_read_frame(input_.get(), packet_.get());
  if (status_ < 0) return nullptr;
  const AVStream* stream = input_->streams[packet_->stream_index];
  damage_.note_packet(*packet_, *stream, stream == video_);
  return packet_.get();
}

void Demuxer::check_complete() const {
  // Some formats report a broken connection as the end.
  const bool is_broken = input_->pb != nullptr && input_->pb->error < 0;
  const int status = is_broken ? input_->pb->error : status_;
  if (is_remote_ && is_live()) {
    if (status != AVERROR_EOF) throw Unavailable(explain(status));
    return;
  }
  damage_.check(*input_, *video_);
  if (status != AVERROR_EOF) {
    throw LostFrames("the video is cut short or damaged (" + explain(status) +
                     "); frames were lost");
  }
}

AvOwner<AVCodecContext> open_decoder(const AVStream& stream, bool is_live) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  if (codec == nullptr) {
    throw Error(std::string("FFmpeg has no decoder for its codec (") + avcodec_get_name(id) +
                "); convert it to H.264");
  }
  AvOwner<AVCodecContext> decoder(avcodec_alloc_context3(codec));
  check_av(avcodec_parameters_to_context(decoder.get(), stream.codecpar));
  decoder->pkt_timebase = stream.time_base;
  decoder->thread_count = 0;                            // One for each core.
  if (is_live) decoder->thread_type = FF_THREAD_SLICE;  // Whole frames in parallel would add delay.
  check_av(avcodec_open2(decoder.get(), codec, nullptr));
  return decoder;
}

}  // namespace freckle::io
