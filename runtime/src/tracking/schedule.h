// Spreads over the frames the work that need not be done in each: searching for new faces while
// others are followed, and running the first stage.
#pragma once

#include <optional>

namespace freckle {

// Fewer than half of the frames have a chore, so the usual frame has none. Within that the chores
// are as many as can be, so that the slowest frame is as quick as can be.
class Schedule {
 public:
  static constexpr int kPeriod = 10;  // Frames in which every chore comes once.
  static constexpr int kSlices = (kPeriod - 1) / 2 - 1;

  void advance() { phase_ = (phase_ + 1) % kPeriod; }

  // The slice of the search that falls on this frame.
  [[nodiscard]] std::optional<int> slice() const {
    return phase_ < kSlices ? std::optional(phase_) : std::nullopt;
  }

  // Whether this frame, the one after the slices, runs the first stage on the steady faces and on
  // the proposals that have waited.
  [[nodiscard]] bool is_check() const { return phase_ == kSlices; }

 private:
  int phase_ = kPeriod - 2;  // The first frame is searched whole, so the slices start after it.
};

}  // namespace freckle
