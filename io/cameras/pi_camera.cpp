#include "io/cameras/pi_camera.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <sstream>

#include "io/images/yuv.h"
#include "io/os/child_process.h"
#include "io/sources/newest.h"

namespace freckle::io {
namespace {

// The pipe carries each row's padding and no header, so ask for rows that need none.
constexpr int kRowAlignment = 128;
constexpr double kListingPatience = 10;  // Seconds.

std::unique_ptr<ChildProcess> start_rpicam(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "");
  for (const char* program : {"rpicam-vid", "libcamera-vid"}) {
    arguments.front() = program;
    if (auto child = ChildProcess::start(arguments)) return child;
  }
  return nullptr;
}

std::string pi_name(int number) { return "pi:" + std::to_string(number); }

// From a line such as "Modes: 'SRGGB8' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]".
void add_mode(const std::string& line, std::vector<CameraMode>& modes) {
  CameraMode mode{"YUV420"};
  const std::string size = line.substr(line.rfind(':') + 1);
  if (std::sscanf(size.c_str(), "%5dx%5d [%lf", &mode.width, &mode.height, &mode.frame_rate) < 2) {
    return;
  }
  // The sensor lists a size again for each of its bit depths.
  const auto same = std::ranges::find_if(modes, [&](const CameraMode& other) {
    return other.width == mode.width && other.height == mode.height;
  });
  if (same == modes.end()) {
    modes.push_back(mode);
  } else {
    same->frame_rate = std::max(same->frame_rate, mode.frame_rate);
  }
}

SourceOptions with_aligned_size(SourceOptions options) {
  const auto round_to = [](double size, int step) {
    return step * std::clamp<int>(std::lround(size / step), 1, kMaxImageSide / step);
  };
  const double shape = static_cast<double>(options.height) / options.width;
  options.width = round_to(options.width, kRowAlignment);
  options.height = round_to(shape * options.width, 2);
  return options;
}

std::unique_ptr<ChildProcess> start_streaming(int number, const SourceOptions& options) {
  using std::to_string;
  auto child = start_rpicam({"--camera", to_string(number), "--timeout", "0", "--nopreview",
                             "--codec", "yuv420", "--width", to_string(options.width), "--height",
                             to_string(options.height), "--framerate",
                             to_string(options.frame_rate), "--flush", "--output", "-"});
  if (!child) {
    throw Error("a ribbon camera needs rpicam-vid; run `sudo apt install rpicam-apps-lite`");
  }
  return child;
}

class PiCamera : public Source {
 public:
  using Bytes = std::vector<std::uint8_t>;

  PiCamera(int number, const SourceOptions& options)
      : number_(number),
        options_(with_aligned_size(options)),
        rpicam_(start_streaming(number, options_)),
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

  ImageView colour() override { return to_bgr(planar_yuv(luma()), bgr_); }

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
  const std::unique_ptr<ChildProcess> rpicam = start_rpicam({"--list-cameras"});
  if (!rpicam) return {};
  std::vector<std::uint8_t> text(1 << 16);
  text.resize(rpicam->read(text, kListingPatience));

  std::vector<CameraInfo> cameras;
  std::istringstream lines({text.begin(), text.end()});
  for (std::string line; std::getline(lines, line);) {
    int number = 0;
    std::array<char, 64> sensor{};
    if (std::sscanf(line.c_str(), "%3d : %63s", &number, sensor.data()) == 2) {
      cameras.push_back({pi_name(number), std::string("Raspberry Pi camera ") + sensor.data()});
    } else if (!cameras.empty()) {
      add_mode(line, cameras.back().modes);
    }
  }
  return cameras;
}

std::unique_ptr<Source> open_pi_camera(int number, const SourceOptions& options) {
  return std::make_unique<PiCamera>(number, options);
}

}  // namespace freckle::io
