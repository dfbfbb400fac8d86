// Which command the user may have meant.
#pragma once

#include <string>
#include <vector>

namespace freckle::app {

// For a first word that is none of `commands`.
std::string advice_on_command(const std::string& word, const std::vector<std::string>& commands);

// Whether the name is that of a video file, a stream or a camera.
bool looks_like_video(const std::string& name);

// `freckle COMMAND NAME`, fit to be pasted into a shell.
std::string suggestion(const std::string& command, const std::string& name);

}  // namespace freckle::app
