#include "io/cameras/pi_sensor.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>
#include <tuple>

namespace freckle::io {

std::optional<SensorMode> PiSensor::best_mode(const SourceOptions& wanted) const {
  const auto best = std::ranges::max_element(modes, {}, [&](const SensorMode& mode) {
    const int needed_height = mode.crop_width * wanted.height / wanted.width;
    return std::tuple(rate_towards(wanted.frame_rate, mode.frame_rate), mode.crop_width,
                      std::min(mode.crop_height, needed_height), std::min(mode.width, wanted.width),
                      -mode.width, mode.bits);
  });
  return best != modes.end() && best->crop_width > 0 ? std::optional(*best) : std::nullopt;
}

double PiSensor::share_of_width(const SensorMode& mode) const {
  return 1.0 * mode.crop_width / std::ranges::max(modes, {}, &SensorMode::crop_width).crop_width;
}

// 0 : imx219 [3280x2464] (/base/soc/i2c0mux/i2c@1/imx219@10)
//     Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
//                              1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
std::vector<PiSensor> parse_sensors(const std::string& list) {
  std::vector<PiSensor> sensors;
  std::istringstream lines(list);
  int bits = 0;
  for (std::string line; std::getline(lines, line);) {
    int number = 0;
    std::array<char, 64> model{};
    if (std::sscanf(line.c_str(), "%3d : %63s", &number, model.data()) == 2) {
      sensors.push_back({number, model.data()});
      continue;
    }
    std::sscanf(line.c_str(), "%*[^']'%*[A-Z_]%2d", &bits);
    SensorMode mode{.bits = bits};
    const std::string rest = line.substr(line.rfind(':') + 1);
    const int fields =
        std::sscanf(rest.c_str(), "%5dx%5d [%lf fps - (%*d, %*d)/%5dx%5d", &mode.width,
                    &mode.height, &mode.frame_rate, &mode.crop_width, &mode.crop_height);
    if (fields >= 2 && !sensors.empty()) sensors.back().modes.push_back(mode);
  }
  return sensors;
}

}  // namespace freckle::io
