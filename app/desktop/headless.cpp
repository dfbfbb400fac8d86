#include "app/desktop/desktop.h"
#include "freckle/error.h"

namespace freckle::app {
namespace {

[[noreturn]] void refuse(const std::string& what) {
  throw Error(what + " needs the full build of freckle, and this is the headless one");
}

}  // namespace

void require_desktop(const std::string& what) { refuse(what); }

std::string why_no_window() { return "this headless build has no window"; }

std::unique_ptr<Output> open_window(const io::SourceInfo& /*source*/, Controls& /*controls*/) {
  refuse("a window");
}

std::unique_ptr<Output> open_video(const std::string& path, const io::SourceInfo& /*source*/) {
  refuse(path);
}

std::unique_ptr<Output> open_picture(const std::string& path) { refuse(path); }

// The browser does the drawing.
void draw_unseen(const Result& /*result*/) {}

}  // namespace freckle::app
