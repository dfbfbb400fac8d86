// The sensors that `rpicam-vid --list-cameras` prints, and which of their modes to ask for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/sources/open.h"

namespace freckle::io {

struct SensorMode {
  int width = 0;
  int height = 0;
  int bits = 0;
  double frame_rate = 0;
  int crop_width = 0;  // The part of the sensor that it sees, or 0 if the list does not say.
  int crop_height = 0;
};

struct PiSensor {
  int number = 0;
  std::string model;
  std::vector<SensorMode> modes;

  // The widest view at the rate that is wanted. rpicam-vid would take the nearest size, which is
  // often a crop. Empty if the list gives no crops.
  [[nodiscard]] std::optional<SensorMode> best_mode(const SourceOptions& wanted) const;

  [[nodiscard]] double share_of_width(const SensorMode& mode) const;
};

std::vector<PiSensor> parse_sensors(const std::string& list);

}  // namespace freckle::io
