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
  double startup_ms = 0;  // From loading the model to the first result, without the source's part.
  std::optional<double> peak_memory_mb;
  Timings back_to_back;  // Decoded frames from memory, with nothing between the calls.
  Timings paced;         // As in use: decode, track, write, draw, and sleep while the caches cool.
};

Measurements measure(const BenchSettings& settings);

}  // namespace freckle::app
