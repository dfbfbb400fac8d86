#include "io/cameras/pi_camera.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/cameras/pi_sensor.h"
#include "io/images/yuv.h"
#include "io/os/child_process.h"
#include "io/sources/newest.h"

namespace freckle::io {
namespace {

// The pipe carries each row's padding and no header, so ask for rows that need none.
constexpr int kRowAlignment = 128;
constexpr double kListingPatience = 10;  // Seconds.
constexpr double kWholeWidth = 0.95;

std::unique_ptr<ChildProcess> start_rpicam(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "");
  for (const char* program : {"rpicam-vid", "libcamera-vid"}) {
    arguments.front() = program;
    if (auto child = ChildProcess::start(arguments)) return child;
  }
  return nullptr;
}

std::string pi_name(int number) { return "pi:" + std::to_string(number); }

std::vector<PiSensor> list_sensors() {
  const std::unique_ptr<ChildProcess> rpicam = start_rpicam({"--list-cameras"});
  if (!rpicam) return {};
  std::vector<std::uint8_t> text(1 << 16);
  text.resize(rpicam->read(text, kListingPatience));
  return parse_sensors({text.begin(), text.end()});
}

// The sensor lists a size again for each of its bit depths.
std::vector<CameraMode> sizes_of(const PiSensor& sensor) {
  std::vector<CameraMode> sizes;
  for (const SensorMode& mode : sensor.modes) {
    const auto same = std::ranges::find_if(sizes, [&](const CameraMode& other) {
      return other.width == mode.width && other.height == mode.height;
    });
    if (same == sizes.end()) {
      sizes.push_back({"YUV420", mode.width, mode.height, mode.frame_rate});
    } else {
      same->frame_rate = std::max(same->frame_rate, mode.frame_rate);
    }
  }
  return sizes;
}

std::optional<SensorMode> choose_mode(int number, const SourceOptions& options) {
  const std::vector<PiSensor> sensors = list_sensors();
  const auto sensor = std::ranges::find(sensors, number, &PiSensor::number);
  if (sensor == sensors.end()) return std::nullopt;  // rpicam-vid will say what is wrong.
  const std::optional<SensorMode> mode = sensor->best_mode(options);
  if (mode && sensor->share_of_width(*mode) < kWholeWidth) {
    options.on_notice(fmt::format(
        "{}: at this rate it sees only {:.0f}% of its width; narrow --fov to match, or lower --fps",
        pi_name(number), 100 * sensor->share_of_width(*mode)));
  }
  return mode;
}

// To fill a frame that is taller than the sensor's shape, rpicam-vid would cut off the sides.
SourceOptions with_fitting_size(SourceOptions options, const std::optional<SensorMode>& mode) {
  const auto round_to = [](double size, int step) {
    return step * std::clamp<int>(std::lround(size / step), 1, kMaxImageSide / step);
  };
  double shape = 1.0 * options.height / options.width;
  if (mode) shape = std::min(shape, 1.0 * mode->crop_height / mode->crop_width);
  options.width = round_to(options.width, kRowAlignment);
  options.height = round_to(shape * options.width, 2);
  return options;
}

std::unique_ptr<ChildProcess> start_streaming(int number, const std::optional<SensorMode>& mode,
                                              const SourceOptions& options) {
  using std::to_string;
  std::vector<std::string> arguments(
      {"--camera", to_string(number), "--timeout", "0", "--nopreview", "--codec", "yuv420",
       "--width", to_string(options.width), "--height", to_string(options.height), "--framerate",
       to_string(options.frame_rate), "--flush", "--output", "-"});
  if (mode) {
    arguments.emplace_back("--mode");
    arguments.push_back(fmt::format("{}:{}:{}", mode->width, mode->height, mode->bits));
  }
  auto child = start_rpicam(std::move(arguments));
  if (!child) {
    throw Error("a ribbon camera needs rpicam-vid; run `sudo apt install rpicam-apps-lite`");
  }
  return child;
}

class PiCamera : public Source {
 public:
  using Bytes = std::vector<std::uint8_t>;

  PiCamera(int number, const std::optional<SensorMode>& mode, const SourceOptions& options)
      : number_(number),
        options_(with_fitting_size(options, mode)),
        rpicam_(start_streaming(number, mode, options_)),
        frames_([this](Bytes& frame) { capture(frame); }) {}
  ~PiCamera() override { rpicam_->kill(); }

  [[nodiscard]] SourceInfo info() const override {
    return {pi_name(number_), /*is_camera=*/true, /*is_live=*/true, options_.frame_rate};
  }

  std::optional<Frame> read() override {
    const auto* arrival = frames_.take(options_);
    if (arrival == nullptr) return std::nullopt;
    return Frame{luma(), arrival->time, arrival->time};
  }

  ImageView colour() override {
    YuvView frame = planar_yuv(luma());
    frame.full_range = true;
    return to_bgr(frame, bgr_);
  }

 private:
  [[nodiscard]] ImageView luma() const {
    return {frames_.taken().data(), options_.width, options_.height, options_.width};
  }

  void capture(Bytes& frame) {
    frame.resize(static_cast<std::size_t>(options_.width) * options_.height * 3 / 2);
    if (rpicam_->read(frame, silence_limit(options_.frame_rate)) < frame.size()) {
      const std::string words = rpicam_->last_words();
      throw Unavailable("rpicam-vid stopped" + (words.empty() ? "" : " (" + words + ")") +
                        "; check the ribbon, and that no other program is using the camera");
    }
  }

  int number_;
  SourceOptions options_;
  std::unique_ptr<ChildProcess> rpicam_;
  Newest<Bytes> frames_;
  ImageBuffer bgr_;
};

}  // namespace

std::vector<CameraInfo> list_pi_cameras() {
  std::vector<CameraInfo> cameras;
  for (const PiSensor& sensor : list_sensors()) {
    cameras.push_back(
        {pi_name(sensor.number), "Raspberry Pi camera " + sensor.model, sizes_of(sensor)});
  }
  return cameras;
}

std::unique_ptr<Source> open_pi_camera(int number, const SourceOptions& options) {
  return std::make_unique<PiCamera>(number, choose_mode(number, options), options);
}

}  // namespace freckle::io
