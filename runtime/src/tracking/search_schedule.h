// Which part of a frame to search for new faces while others are followed.
#pragma once

#include <optional>

namespace freckle {

// Slices fall on fewer than half of the frames, so the usual frame searches nothing. Within that
// they are as many as can be, so that the slowest frame is as quick as can be.
class SearchSchedule {
 public:
  static constexpr int kPeriod = 9;  // Frames in which every slice comes once.
  static constexpr int kSlices = kPeriod / 2;

  // This frame's slice, if it has one.
  std::optional<int> advance() {
    phase_ = (phase_ + 1) % kPeriod;
    if (phase_ % 2 == 0) return std::nullopt;
    return phase_ / 2;
  }

 private:
  int phase_ = 0;
};

}  // namespace freckle
