// The source, the model and the tracker that `track` and `bench` both put together.
#pragma once

#include <string>

#include "app/console/usage.h"
#include "app/pipeline/model_choice.h"
#include "freckle/tracker.h"
#include "io/sources/source.h"

namespace freckle::app {

struct TrackingSettings {
  std::string source;
  io::SourceOptions source_options;
  ModelChoice model;
  TrackerOptions tracker;
  GivenOptions given;
};

// Names the given options that mean nothing to this source or model.
void say_what_is_unused(const TrackingSettings& settings, const io::SourceInfo& source,
                        const ModelSpec& model);

}  // namespace freckle::app
