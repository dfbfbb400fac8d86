// Everything that needs OpenCV. The headless build has headless.cpp in place of this folder's other
// files, so nothing else in the app asks which build it is.
#pragma once

#include <memory>
#include <string>

#include "app/outputs/output.h"
#include "app/outputs/overlay.h"
#include "io/sources/source.h"

namespace freckle::app {

// In the headless build, throws an Error that says that `what` needs the full one.
void require_desktop(const std::string& what);

// Empty if a window can be opened.
std::string why_no_window();

// Its keys switch `smooth`, which is not owned, and set stop_flag().
std::unique_ptr<Output> open_window(const io::SourceInfo& source, bool& smooth);

// Every frame with its overlay.
std::unique_ptr<Output> open_video(const std::string& path, double frame_rate);

// The last frame, or the still image, with its overlay.
std::unique_ptr<Output> open_picture(const std::string& path);

// This build's share of showing a frame, without showing it, for `freckle bench` to time.
void draw_unseen(const Result& result);

}  // namespace freckle::app
