// Spreads over the frames the work that need not be done in each: searching for new faces while
// others are followed, and running the first stage.
#pragma once

#include <optional>

namespace freckle {

// Fewer than half of the frames have a chore, so the usual frame has none. Within that the chores
// are as many as can be, so that the slowest frame is as quick as can be.
class Schedule {
 public:
  static constexpr int kSearchPeriod = 10;  // Frames in which every slice comes once.
  static constexpr int kSlices = 4;
  static constexpr int kCheckPeriod = 2 * kSearchPeriod;

  void advance() { phase_ = (phase_ + 1) % kCheckPeriod; }

  // The slice of the search that falls on this frame.
  [[nodiscard]] std::optional<int> slice() const {
    const int slice = phase_ % kSearchPeriod;
    return slice < kSlices ? std::optional(slice) : std::nullopt;
  }

  // Whether this frame, which follows a search's last slice, runs the first stage on the steady
  // faces and on a proposal that has waited.
  [[nodiscard]] bool is_check() const { return phase_ == kSlices; }

 private:
  int phase_ = kCheckPeriod - 2;  // The first frame is searched whole, so slices start after it.
};

}  // namespace freckle
