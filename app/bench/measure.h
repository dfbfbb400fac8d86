// Times the tracker on this machine.
#pragma once

#include <optional>
#include <string>

#include "app/bench/timings.h"
#include "app/pipeline/tracking_settings.h"

namespace freckle::app {

struct BenchSettings {
  TrackingSettings tracking{.source = "demo"};
  int frames = 150;
  bool json = false;
};

struct Measurements {
  std::string cpu;
  std::string kernel;
  std::string model;
  std::string source;
  int width = 0;
  int height = 0;
  double frame_rate = 0;  // Of the paced run.
  double startup_ms = 0;  // From loading the model to the first result, without the source's part.
  std::optional<double> peak_memory_mb;
  Timings back_to_back;  // Decoded frames from memory, with nothing between the calls.
  Timings paced;         // As in use: decode, track, write, draw, and sleep while the caches cool.

  // The demo's frames are rendered, in grey and again in colour. No camera's user pays for that,
  // so it is in no step.
  [[nodiscard]] bool is_demo() const { return source == "demo"; }

  // From 0 to 1: what the tracker takes of one core in the paced run.
  [[nodiscard]] double core_share() const { return 1e-6 * paced.frame.mean() * frame_rate; }
};

Measurements measure(const BenchSettings& settings);

}  // namespace freckle::app
