#include "io/sources/default_camera.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/io/listener.h"
#include "tests/support/errors.h"

namespace freckle::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Gives its frames the times 0, 1, 2 and so on, unless it is one of the dark ones.
class Camera : public Source {
 public:
  Camera(std::string name, bool is_dark) : name_(std::move(name)), is_dark_(is_dark) {}

  [[nodiscard]] SourceInfo info() const override { return {name_}; }
  std::optional<Frame> read() override {
    if (is_dark_) throw Unavailable("it sends no frames");
    return Frame{.time = time_++};
  }
  ImageView colour() override { return {}; }

 private:
  std::string name_;
  bool is_dark_;
  double time_ = 0;
};

class DefaultCamera : public testing::Test, public Listener {
 protected:
  std::vector<CameraInfo> cameras = {{"infrared", "", {{"GREY"}}},
                                     {"loopback", "", {{"YUYV"}, {"GREY"}}},
                                     {"colour", "", {{"MJPEG"}}}};
  std::set<std::string> dark = {"loopback"};
  Connect connect = connect_to_default_camera(
      [this] { return cameras; },
      [this](const std::string& name, const SourceOptions& /*options*/) -> Connect {
        return [this, name] { return std::make_unique<Camera>(name, dark.contains(name)); };
      },
      options);
};

TEST_F(DefaultCamera, IsTheFirstInColourThatGivesAPicture) {
  const auto camera = connect();
  EXPECT_EQ(camera->info().name, "colour");
  EXPECT_EQ(camera->read().value().time, 0);
  EXPECT_EQ(camera->read().value().time, 1);
  EXPECT_THAT(notices, ElementsAre("loopback: it sends no frames. Using colour"));
}

TEST_F(DefaultCamera, IsInfraredOnlyAsALastResort) {
  dark.insert("colour");
  EXPECT_EQ(connect()->info().name, "infrared");
}

TEST_F(DefaultCamera, StaysTheSameOnceChosen) {
  connect();
  dark = {"colour"};
  EXPECT_EQ(connect()->info().name, "colour");
}

TEST_F(DefaultCamera, GivesEveryCauseWhenNoneWorks) {
  dark = {"loopback", "colour"};
  cameras[0].problem = "you may not use it";
  EXPECT_THAT(error_of([&] { connect(); }),
              HasSubstr("colour: it sends no frames. infrared: you may not"));
  cameras.clear();
  EXPECT_THROW(connect(), NoCamera);
}

}  // namespace
}  // namespace freckle::io
