// Source options that record their notices and can request a stop.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "io/sources/source.h"

namespace freckle::io {

struct Listener {
  Listener() {
    options.stop = &stop;
    options.on_notice = [this](const std::string& notice) { notices.push_back(notice); };
  }

  // Runs `action` once the source has been idle `count` times.
  void after_idling(int count, const std::function<void()>& action) {
    options.on_idle = [=, idled = std::make_shared<int>(0)] {
      if (++*idled == count) action();
    };
  }

  void stop_when_idle() {
    after_idling(1, [this] { stop = true; });
  }

  std::atomic<bool> stop = false;
  std::vector<std::string> notices;
  SourceOptions options;
};

inline std::vector<double> times_of(Source& source) {
  std::vector<double> times;
  while (const std::optional<Frame> frame = source.read()) times.push_back(frame->time);
  return times;
}

// Dawdles before each read, and returns the first frame whose first pixel `is_new`. A busy machine
// can make an old frame look as if it had been waited for, so a few of those may come first.
inline Frame read_slowly_until(Source& source, bool (*is_new)(int grey)) {
  for (int reads = 0; reads < 5; ++reads) {
    std::this_thread::sleep_for(std::chrono::milliseconds(600));
    const Frame frame = source.read().value();
    if (is_new(frame.image.data[0])) return frame;
  }
  throw Error("the source has fallen behind");
}

}  // namespace freckle::io
