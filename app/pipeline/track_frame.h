// One timed call of the tracker, as `track` shows it and `bench` reports it.
#pragma once

#include "app/outputs/output.h"
#include "freckle/tracker.h"
#include "io/os/clock.h"
#include "io/sources/source.h"

namespace freckle::app {

// Fills in all of `result` but the frame's number and colours.
inline void track_frame(Tracker& tracker, const io::Frame& frame, Result& result) {
  const double start = io::steady_seconds();
  result.faces = tracker.track(frame.image, frame.time);
  const double end = io::steady_seconds();
  result.width = frame.image.width;
  result.height = frame.image.height;
  result.time = frame.time;
  result.track_seconds = end - start;
  if (frame.captured_at) result.capture_to_result_seconds = end - *frame.captured_at;
}

}  // namespace freckle::app
