// A model that is ready to run.
#pragma once

#include <filesystem>
#include <memory>

#include "freckle/kernel_path.h"
#include "freckle/model_spec.h"

namespace freckle {

struct PackedModel;

// Immutable, and cheap to copy: copies share the weights, and may be used on different threads.
class Model {
 public:
  explicit Model(ModelSpec spec, KernelPath path = default_kernel_path());

  static Model load(const std::filesystem::path& file, KernelPath path = default_kernel_path());

  // The model compiled into the library. Throws Error if the build left it out.
  static Model built_in(KernelPath path = default_kernel_path());

  [[nodiscard]] const ModelSpec& spec() const;
  [[nodiscard]] KernelPath kernel_path() const;
  [[nodiscard]] const PackedModel& packed() const { return *packed_; }

 private:
  std::shared_ptr<const PackedModel> packed_;
};

}  // namespace freckle
