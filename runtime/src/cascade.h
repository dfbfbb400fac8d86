// Runs a model's stages on one face. Finding faces and following them happen elsewhere.
#pragma once

#include <vector>

#include "estimate.h"
#include "freckle/model.h"
#include "freckle/profiler.h"
#include "freckle/sampler.h"
#include "network.h"

namespace freckle {

// For one thread at a time. Allocates only when it is built.
class Cascade {
 public:
  explicit Cascade(const Model& model);

  // One pass of the first stage: all keypoints roughly, and the score. With a mirrored square it
  // sees the mirror image, and still names the keypoints rightly.
  Estimate locate(const ImageView& image, const Placement& square);

  // The later stages. `mirrored` shows them the mirror image, for a second opinion.
  void refine(const ImageView& image, Estimate& face, bool mirrored = false);

  // The same with the crops placed by `guide`, which a tracker holds still on a still face.
  void refine(const ImageView& image, Estimate& face, const Shape& guide, bool mirrored = false);

  [[nodiscard]] Placement square_of(const Shape& shape) const;

  // The mean expected error, in half-widths; 0 for a model that gives none.
  [[nodiscard]] float doubt_of(const Estimate& face) const;

  [[nodiscard]] const ModelSpec& spec() const { return model_.spec(); }

  void set_profiler(Profiler* profiler) { profiler_ = profiler; }

 private:
  void prefetch_parts(const ImageView& image, const Placement& square, const Shape& guide) const;
  const float* run_stage(std::size_t stage, const ImageView& image, const Placement& crop);

  Model model_;
  Sampler sampler_;
  std::vector<Network> networks_;
  AlignedVector<float> crop_;
  Profiler* profiler_ = nullptr;
};

}  // namespace freckle
