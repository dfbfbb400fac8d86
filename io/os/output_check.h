// What a command checks before it writes anything, so that a refusal leaves every file as it was.
#pragma once

#include <filesystem>
#include <vector>

namespace freckle::io {

// Throws Error if an output is an input or another output under any name, or may not be written.
// A folder that is still to be made is no obstacle.
void check_outputs(const std::vector<std::filesystem::path>& outputs,
                   const std::vector<std::filesystem::path>& inputs);

}  // namespace freckle::io
