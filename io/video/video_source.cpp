// Video files and streams.
#include <utility>

#include "io/sources/kinds.h"
#include "io/sources/waiting.h"
#include "io/video/demuxer.h"
#include "io/video/picture.h"

namespace freckle::io {
namespace {

// In seconds, for a live stream.
constexpr double kShortestNetworkWait = 0.002;  // A packet that took less was already here.
constexpr double kMostLag = 0.1;
constexpr double kMostCatchingUp = 0.25;  // In one read, so that a slow decoder still gives frames.

AvOwner<AVCodecContext> open_decoder(const AVCodecParameters& parameters, bool is_live) {
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) throw Error("FFmpeg has no decoder for its video; convert it to H.264");
  AvOwner<AVCodecContext> decoder(avcodec_alloc_context3(codec));
  check_av(avcodec_parameters_to_context(decoder.get(), &parameters));
  decoder->thread_count = 0;                            // One for each core.
  if (is_live) decoder->thread_type = FF_THREAD_SLICE;  // Whole frames in parallel would add delay.
  check_av(avcodec_open2(decoder.get(), codec, nullptr));
  return decoder;
}

class Video : public Source {
 public:
  Video(const std::string& url, SourceOptions options)
      : options_(std::move(options)),
        demuxer_(url, options_),
        info_{.is_live = demuxer_.is_live(), .frame_rate = demuxer_.frame_rate()},
        decoder_(open_decoder(*demuxer_.video().codecpar, info_.is_live)) {}

  [[nodiscard]] SourceInfo info() const override { return info_; }

  std::optional<Frame> read() override {
    const double start = steady_seconds();
    waited_ = 0;
    do {
      if (!decode_next()) return finish();
      advance_time();
    } while (info_.is_live && is_stale() && steady_seconds() - start < kMostCatchingUp);

    orientation_ = orientation_of(*frame_, demuxer_.video());
    const ImageView luma = grey_.convert(*frame_, orientation_);
    return Frame{
        .image = luma, .time = *time_, .decode_seconds = steady_seconds() - start - waited_};
  }

  ImageView colour() override { return bgr_.convert(*frame_, orientation_); }

 private:
  bool decode_next() {
    while (!options_.stop_requested()) {
      int result = avcodec_receive_frame(decoder_.get(), frame_.get());
      if (result == 0 || result == AVERROR_EOF) return result == 0;
      if (result == AVERROR(EAGAIN)) result = avcodec_send_packet(decoder_.get(), next_packet());
      if (result == AVERROR_EOF) break;
      // A stream that is joined between key frames starts with packets that cannot be decoded.
      if (result < 0 && time_ && !std::exchange(has_reported_damage_, true)) {
        options_.on_notice("the video has damaged frames, which are skipped");
      }
    }
    return false;
  }

  const AVPacket* next_packet() {
    const double start = steady_seconds();
    const AVPacket* packet = demuxer_.next();
    const double wait = steady_seconds() - start;
    if (wait > kShortestNetworkWait) delay_.reset();
    waited_ += wait;
    return packet;
  }

  [[nodiscard]] std::nullopt_t finish() const {
    demuxer_.check_complete();
    if (!time_) throw Error("it has no frame that can be decoded");
    return std::nullopt;
  }

  // A frame whose stamp is missing or goes back, as where recordings were joined, comes one period
  // after the last.
  void advance_time() {
    const double expected = time_ ? *time_ + 1 / info_.frame_rate : 0;
    if (frame_->best_effort_timestamp == AV_NOPTS_VALUE) {
      time_ = expected;
      return;
    }
    const double stamp = av_q2d(demuxer_.video().time_base) * frame_->best_effort_timestamp;
    if (!time_ || stamp + stamp_offset_ <= *time_) stamp_offset_ = expected - stamp;
    time_ = stamp + stamp_offset_;
  }

  // Whether this frame comes later after its time than the last one that had to be waited for.
  bool is_stale() {
    const double delay = steady_seconds() - *time_;
    if (!delay_) delay_ = delay;
    return delay - *delay_ > kMostLag;
  }

  SourceOptions options_;
  Demuxer demuxer_;
  SourceInfo info_;
  AvOwner<AVCodecContext> decoder_;
  AvOwner<AVFrame> frame_{av_frame_alloc()};
  Orientation orientation_;
  PictureConverter grey_{PixelFormat::kGrey};
  PictureConverter bgr_{PixelFormat::kBgr};
  std::optional<double> time_;
  double stamp_offset_ = 0;
  std::optional<double> delay_;
  double waited_ = 0;
  bool has_reported_damage_ = false;
};

}  // namespace

std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options) {
  return std::make_unique<Video>("file:" + path, options);  // Or a colon would make it a URL.
}

std::unique_ptr<Source> open_stream(const std::string& url, const SourceOptions& options) {
  return std::make_unique<Video>(url, options);
}

}  // namespace freckle::io
