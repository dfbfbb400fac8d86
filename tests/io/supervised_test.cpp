#include "io/sources/supervised.h"

#include <gmock/gmock.h>

#include "io/sources/open.h"
#include "io/sources/waiting.h"
#include "tests/io/listener.h"
#include "tests/support/errors.h"

namespace freckle::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Gives two frames, whose own times start at 100, and is then unplugged.
class Flaky : public Source {
 public:
  explicit Flaky(double clock) : clock_(clock) {}
  [[nodiscard]] SourceInfo info() const override { return {.is_camera = true}; }
  ImageView colour() override { return {}; }
  std::optional<Frame> read() override {
    if (count_ == 2) throw Unavailable("unplugged");
    const int index = count_++;
    return Frame{{}, 100.0 + index, clock_ + index};
  }

 private:
  double clock_;
  int count_ = 0;
};

class Supervise : public testing::Test, public Listener {
 protected:
  // One letter for each attempt, ten seconds apart: it works, is unplugged, or has an error.
  std::unique_ptr<Source> open(const std::string& script) {
    const auto connect = [this, script, attempt = std::size_t{0}]() mutable {
      if (attempt == script.size()) stop = true;
      const char outcome = script[attempt++];
      if (outcome == 'e') throw Error("broken");
      if (outcome != 'w') throw Unavailable("unplugged");
      return std::make_unique<Flaky>(10.0 * attempt);
    };
    return supervise("cam", connect, options);
  }
};

TEST_F(Supervise, SaysOnceThatACameraIsUnpluggedThenResumesWithTheGapInItsTimes) {
  EXPECT_THAT(times_of(*open("wuew")), ElementsAre(0, 1, 30, 31));
  EXPECT_THAT(notices,
              ElementsAre("cam: unplugged (waiting for it)", "cam: broken (waiting for it)",
                          "cam: connected", "cam: unplugged (waiting for it)"));
}

TEST_F(Supervise, WaitsForAMissingCameraOnlyIfAsked) {
  EXPECT_EQ(error_of([&] { open("uw"); }), "cam: unplugged");
  options.wait = true;
  EXPECT_EQ(open("uw")->read()->time, 0);
  EXPECT_EQ(error_of([&] { open("ew"); }), "cam: broken");
}

TEST_F(Supervise, StopsWaitingWhenAsked) {
  options.wait = true;
  stop_when_idle();
  EXPECT_FALSE(open("uw")->read());
}

TEST(Waiting, GivesUpOnASilentCamera) {
  EXPECT_THROW(wait_until(
                   {}, [] { return false; }, 0.001),
               Unavailable);
}

TEST(OpenSource, RefusesAnImpossibleSizeOrRate) {
  EXPECT_THAT(error_of([] { open_source("demo", {.width = 99999}); }), HasSubstr("limit"));
  EXPECT_THAT(error_of([] { open_source("demo", {.frame_rate = 0}); }), HasSubstr("frame rate"));
}

}  // namespace
}  // namespace freckle::io
