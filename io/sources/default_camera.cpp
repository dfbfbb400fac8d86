#include "io/sources/default_camera.h"

#include <algorithm>
#include <utility>

namespace freckle::io {
namespace {

// A camera that has shown that it works. The frame that showed it is not lost.
class ProvenCamera : public Source {
 public:
  explicit ProvenCamera(std::unique_ptr<Source> camera)
      : camera_(std::move(camera)), first_(camera_->read()) {}

  [[nodiscard]] SourceInfo info() const override { return camera_->info(); }
  std::optional<Frame> read() override {
    return first_ ? std::exchange(first_, std::nullopt) : camera_->read();
  }
  ImageView colour() override { return camera_->colour(); }

 private:
  std::unique_ptr<Source> camera_;
  std::optional<Frame> first_;
};

bool is_grey(const CameraInfo& camera) {
  return std::ranges::all_of(camera.modes,
                             [](const CameraMode& mode) { return mode.format == "GREY"; });
}

class DefaultCamera {
 public:
  DefaultCamera(ListCameras list, ConnectToCamera connect, SourceOptions options)
      : list_(std::move(list)), connect_(std::move(connect)), options_(std::move(options)) {}

  std::unique_ptr<Source> operator()() { return chosen_ ? chosen_() : choose(); }

 private:
  std::unique_ptr<Source> choose() {
    std::vector<CameraInfo> cameras = list_();
    if (cameras.empty()) throw NoCamera("no camera was found; plug one in, or name a video file");
    std::ranges::stable_sort(cameras, {}, is_grey);

    std::string failures;
    for (const CameraInfo& camera : cameras) {
      try {
        if (!camera.problem.empty()) throw Error(camera.problem);
        Connect connect = connect_(camera.name, options_);
        auto source = std::make_unique<ProvenCamera>(connect());
        if (!failures.empty()) options_.on_notice(failures + ". Using " + camera.name);
        chosen_ = std::move(connect);
        return source;
      } catch (const Error& error) {
        if (options_.stop_requested()) throw;
        failures.append(failures.empty() ? "" : ". ").append(camera.name + ": " + error.what());
      }
    }
    throw Unavailable(failures);
  }

  ListCameras list_;
  ConnectToCamera connect_;
  SourceOptions options_;
  Connect chosen_;
};

}  // namespace

Connect connect_to_default_camera(ListCameras list, ConnectToCamera connect,
                                  const SourceOptions& options) {
  return DefaultCamera(std::move(list), std::move(connect), options);
}

}  // namespace freckle::io
