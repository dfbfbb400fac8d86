// For cameras that queue every frame: a thread takes each as it comes, and keeps only the newest.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "io/sources/waiting.h"

namespace freckle::io {

template <class Pixels>
class Newest {
 public:
  struct Arrival {
    Pixels pixels;
    double time = 0;  // By steady_seconds().
  };

  // `capture` blocks until it has filled its argument, or throws. The destructor waits for it.
  explicit Newest(std::function<void(Pixels&)> capture)
      : capture_(std::move(capture)), thread_([this] { run(); }) {}

  ~Newest() {
    closing_ = true;
    thread_.join();
  }

  // Valid until the next call; null at a stop request. Throws what `capture` threw.
  const Arrival* take(const SourceOptions& options) {
    const auto swap_in = [&] {
      std::unique_lock lock(mutex_);
      if (!changed_.wait_for(lock, kWaitStep, [&] { return is_fresh_ || failure_; })) return false;
      if (!std::exchange(is_fresh_, false)) std::rethrow_exception(failure_);
      std::swap(taken_, newest_);
      return true;
    };
    return wait_until(options, swap_in, silence_limit(options.frame_rate)) ? &taken_ : nullptr;
  }

  [[nodiscard]] const Pixels& taken() const { return taken_.pixels; }

 private:
  void run() {
    try {
      for (Arrival arrival; !closing_; changed_.notify_one()) {
        capture_(arrival.pixels);
        arrival.time = steady_seconds();
        const std::lock_guard lock(mutex_);
        std::swap(arrival, newest_);
        is_fresh_ = true;
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      changed_.notify_one();
    }
  }

  std::function<void(Pixels&)> capture_;
  Arrival taken_;
  std::atomic<bool> closing_ = false;
  std::condition_variable changed_;
  std::mutex mutex_;  // Guards the next three.
  Arrival newest_;
  bool is_fresh_ = false;
  std::exception_ptr failure_;
  std::thread thread_;  // Last, so that it starts when the rest is ready.
};

}  // namespace freckle::io
