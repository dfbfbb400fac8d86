// From --model and --kernel to a model and its finder.
#pragma once

#include <memory>
#include <string>

#include "freckle/finder.h"
#include "freckle/model.h"

namespace freckle::app {

struct ModelChoice {
  std::string file;    // Empty for the built-in model.
  std::string kernel;  // Empty for the fastest.

  [[nodiscard]] Model load() const;
};

// The model's own, or dlib's if it has none. Throws Error if this build has no dlib.
std::unique_ptr<Finder> finder_for(const Model& model);

}  // namespace freckle::app
