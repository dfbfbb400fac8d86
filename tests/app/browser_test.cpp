// The web page in headless Chromium.
#include <gmock/gmock.h>

#include <future>
#include <opencv2/imgcodecs.hpp>

#include "app/outputs/web/preview.h"
#include "tests/app/dots.h"
#include "tests/app/made_up.h"
#include "tests/app/program.h"

namespace freckle::app {
namespace {

using ::testing::HasSubstr;

class Browser : public InShell {
 protected:
  // Leaves the page's markup in out(), and returns a screenshot.
  cv::Mat visit(const io::SourceInfo& source) {
    std::signal(SIGPIPE, SIG_IGN);  // As the program does.
    WebPreview preview("0", source);
    const std::string command =
        "timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync "
        "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile "
        "--window-size=800,600 --virtual-time-budget=500 --dump-dom --screenshot=page.png ";
    // Chromium will not start its sandbox as root.
    const std::string arguments = (geteuid() == 0 ? "--no-sandbox " : "") + preview.url();
    auto status = std::async(std::launch::async, [&] { return run(command + arguments); });
    const std::vector faces = {full_face(1, {190, 130})};
    while (status.wait_for(std::chrono::milliseconds(30)) != std::future_status::ready) {
      preview.write(result_with(faces));
    }
    EXPECT_EQ(status.get(), 0) << err();
    return cv::imread(folder / "page.png");
  }
};

TEST_F(Browser, ShowsTheOverlayAndKeepsTheSourcesNameAsText) {
  EXPECT_GT(green_right_of_red(visit({.name = "<i>clip</i>.mp4"})), 50);
  EXPECT_THAT(out(), HasSubstr(">&lt;i&gt;clip&lt;/i&gt;.mp4</span>"));
  EXPECT_THAT(out(), HasSubstr(">live</span>"));
}

TEST_F(Browser, MirrorsACamera) { EXPECT_LT(green_right_of_red(visit({.is_camera = true})), -50); }

}  // namespace
}  // namespace freckle::app
