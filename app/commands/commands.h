// The subcommands, and what the command line tells each. They throw Error, or return the exit
// status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/bench/measure.h"
#include "app/pipeline/tracking_settings.h"
#include "freckle/predictor.h"

namespace freckle::app {

struct TrackSettings {
  TrackingSettings tracking;
  std::vector<std::string> files;
  bool no_window = false;
  std::optional<std::string> serve;
  std::string token_file;
  std::vector<std::string> osc;
  std::vector<std::string> opentrack;
  std::int64_t frames = 0;  // 0 is no limit.
  bool recentre = false;
  bool all_points = false;
  bool quiet = false;
};

struct PredictSettings {
  std::vector<std::string> images;  // Files and folders.
  ModelChoice model;
  PredictorOptions predictor;
  bool whole_image = false;
  std::vector<std::string> files;
  bool all_points = false;
  std::optional<int> threads;  // Without it, one for each core.
  bool quiet = false;
  GivenOptions given;
};

int run_track(TrackSettings settings);
int run_predict(PredictSettings settings);
int run_bench(const BenchSettings& settings);
int run_info(const ModelChoice& choice, bool recipe);
int run_cameras();

}  // namespace freckle::app
