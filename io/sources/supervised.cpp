#include "io/sources/supervised.h"

#include <thread>
#include <utility>

#include "io/sources/waiting.h"

namespace freckle::io {
namespace {

constexpr int kStepsBetweenAttempts = 5;

class Supervised : public Source {
 public:
  Supervised(std::string name, Connect connect, SourceOptions options)
      : connect_(std::move(connect)), options_(std::move(options)), info_{std::move(name)} {
    persist([] {});
  }

  [[nodiscard]] SourceInfo info() const override { return info_; }

  std::optional<Frame> read() override {
    std::optional<Frame> frame;
    persist([&] { frame = source_->read(); });
    if (!frame) return frame;
    if (!trouble_.empty()) options_.on_notice(named("connected"));
    trouble_.clear();
    keep_time(*frame);
    return frame;
  }

  ImageView colour() override { return source_ ? source_->colour() : ImageView{}; }

 private:
  // Runs `action` on a connected source, unless a stop is requested first.
  template <class Action>
  void persist(Action action) {
    while (!options_.stop_requested()) {
      try {
        if (!source_) connect();
        return action();
      } catch (const Error& error) {
        source_.reset();
        if (options_.stop_requested()) return;  // Which may well have caused the error.
        if (!worth_waiting_for(error)) rethrow_named(error);
        report(error.what());
        pause();
      }
    }
  }

  void connect() {
    source_ = connect_();
    const std::string name = info_.name;
    info_ = source_->info();
    if (info_.name.empty()) info_.name = name;
    time_offset_.reset();
  }

  // A device that is coming back can fail in any way until it is ready.
  [[nodiscard]] bool worth_waiting_for(const Error& error) const {
    if (last_ && !trouble_.empty()) return true;
    return (last_ || options_.wait) && dynamic_cast<const Unavailable*>(&error) != nullptr;
  }

  [[noreturn]] void rethrow_named(const Error& error) const {
    if (info_.name.empty()) throw;
    if (dynamic_cast<const LostFrames*>(&error) != nullptr) throw LostFrames(named(error.what()));
    throw Error(named(error.what()));
  }

  [[nodiscard]] std::string named(const std::string& message) const {
    return info_.name.empty() ? message : info_.name + ": " + message;
  }

  void report(const std::string& trouble) {
    if (trouble != trouble_) options_.on_notice(named(trouble) + " (waiting for it)");
    trouble_ = trouble;
  }

  void pause() const {
    wait_until(options_, [steps = 0]() mutable {
      std::this_thread::sleep_for(kWaitStep);
      return ++steps == kStepsBetweenAttempts;
    });
  }

  void keep_time(Frame& frame) {
    const double clock = frame.captured_at.value_or(steady_seconds());
    if (!time_offset_) time_offset_ = (last_ ? last_->time + clock - last_->clock : 0) - frame.time;
    frame.time += *time_offset_;
    last_ = {frame.time, clock};
  }

  struct Moment {
    double time;
    double clock;
  };

  Connect connect_;
  SourceOptions options_;
  SourceInfo info_;
  std::unique_ptr<Source> source_;
  std::string trouble_;  // The last that was reported, until frames come again.
  std::optional<double> time_offset_;
  std::optional<Moment> last_;
};

}  // namespace

std::unique_ptr<Source> supervise(std::string name, Connect connect, const SourceOptions& options) {
  return std::make_unique<Supervised>(std::move(name), std::move(connect), options);
}

}  // namespace freckle::io
