// Source options that record their notices and can request a stop.
#pragma once

#include <memory>
#include <string>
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

}  // namespace freckle::io
