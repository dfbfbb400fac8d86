// The secret in the preview's address.
#pragma once

#include <string>

namespace freckle::app {

std::string random_token();

// The token in `file`, which is made if it is missing, for its owner alone. Throws Error if others
// may read or change it, or if it holds anything else.
std::string kept_token(const std::string& file);

}  // namespace freckle::app
