#include "app/pipeline/tracking_settings.h"

namespace freckle::app {

void say_what_is_unused(const TrackingSettings& settings, const io::SourceInfo& source,
                        const ModelSpec& model) {
  const GivenOptions& given = settings.given;
  if (!source.is_camera && source.name != "demo") {
    given.say_unused({"--size", "--fps"}, "on a file or stream, which has its own");
  }
  if (!source.is_live && settings.source.find("://") == std::string::npos) {
    given.say_unused({"--wait"}, "without a camera or stream");
  }
  if (!settings.tracker.smooth) given.say_unused({"--smoothing"}, "while smoothing is off");
  if (!model.has_score()) given.say_unused({"--min-score"}, "with a model that gives no score");
}

}  // namespace freckle::app
