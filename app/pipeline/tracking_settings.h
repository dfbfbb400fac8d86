// The source, the model and the tracker that `track` and `bench` both put together.
#pragma once

#include <string>

#include "app/pipeline/model_choice.h"
#include "freckle/tracker.h"
#include "io/sources/source.h"

namespace freckle::app {

struct TrackingSettings {
  std::string source;
  io::SourceOptions source_options;
  ModelChoice model;
  TrackerOptions tracker;
};

}  // namespace freckle::app
