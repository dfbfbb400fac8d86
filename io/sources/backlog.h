// For a live stream or pipe, which queues every frame: tells which to skip, to get to the newest.
#pragma once

#include <optional>

#include "io/os/clock.h"

namespace freckle::io {

class Backlog {
 public:
  void start_reading() {
    started_at_ = steady_seconds();
    waited_ = 0;
  }

  // Returns what `read` does. If that takes a while, the queue was empty.
  template <class Read>
  auto await(Read read) {
    const double start = steady_seconds();
    const auto result = read();
    const double wait = steady_seconds() - start;
    if (wait > kShortestWait) delay_.reset();
    waited_ += wait;
    return result;
  }

  // Whether the frame comes later after its `stamp` than the last one that had to be waited for.
  // Where stamps are invented, leave it out.
  bool should_skip(double stamp = 0) {
    const double now = steady_seconds();
    if (!delay_) delay_ = now - stamp;
    return now - stamp - *delay_ > kMostLag && now - started_at_ < kMostCatchingUp;
  }

  // Since start_reading().
  [[nodiscard]] double seconds_of_work() const { return steady_seconds() - started_at_ - waited_; }

 private:
  // In seconds.
  static constexpr double kShortestWait = 0.002;
  static constexpr double kMostLag = 0.1;
  static constexpr double kMostCatchingUp = 0.25;  // So that a slow decoder still gives frames.

  double started_at_ = 0;
  double waited_ = 0;
  std::optional<double> delay_;
};

}  // namespace freckle::io
