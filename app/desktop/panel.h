// What the window shows beside the picture, where it can hide no face: the tracker's time, what the
// colours mean, the largest face's expression, and the keys.
#pragma once

#include <deque>
#include <string>

#include "app/desktop/desktop.h"
#include "app/desktop/overlay.h"

namespace freckle::app {

class Panel {
 public:
  // Its least legible size, in pixels.
  static constexpr int kWidth = 200;
  static constexpr int kHeight = 480;

  void record(const Result& result);

  // To the right of `left`, and `scale` times that size. `news` takes the place of the heading.
  [[nodiscard]] Overlay overlay(const Result& result, const Controls& controls,
                                const std::string& news, float left, float scale) const;

 private:
  std::deque<float> microseconds_;  // Of recent frames.
};

}  // namespace freckle::app
