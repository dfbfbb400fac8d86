#include "app/pipeline/model_choice.h"

#include "adapters/dlib_finder.h"
#include "freckle/error.h"

namespace freckle::app {

Model ModelChoice::load() const {
  const KernelPath path = kernel.empty() ? default_kernel_path() : kernel_path_named(kernel);
  return file.empty() ? Model::built_in(path) : Model::load(file, path);
}

std::unique_ptr<Finder> finder_for(const Model& model) {
  if (model.spec().finder) return make_finder(model);
#ifdef FRECKLE_HAS_DLIB
  return adapters::make_dlib_finder();
#else
  throw Error("the model '" + model.spec().name +
              "' has no face finder, and this build has no dlib to stand in; use the full build, "
              "or `freckle predict --whole-image` on face crops");
#endif
}

}  // namespace freckle::app
