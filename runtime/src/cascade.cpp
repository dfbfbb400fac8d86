#include "cascade.h"

#include <bitset>
#include <cmath>
#include <numeric>

#include "float_layer.h"

namespace freckle {
namespace {

constexpr int kMaxPasses = 4;
constexpr float kSettledMove = 0.08F;  // Of the square's half-width.

struct Estimate {
  Point point;
  float error;  // Pixels; 1 for a stage that gives none.
};

// Outputs are bounded, so that a strange model or image cannot make a keypoint infinite.
Estimate decode(const StageLayout& layout, const float* outputs, int index, const Placement& crop) {
  const auto output = [&](int i, float bound) { return clamp_finite(outputs[i], -bound, bound); };
  return {crop.to_frame({output(2 * index, 2), output(2 * index + 1, 2)}),
          layout.has_errors ? crop.half_width() * std::exp(output(layout.first_error() + index, 8))
                            : 1};
}

// A stage's weight is its precision, so it gives way where it is unsure.
float share_of_later(float earlier_error, float later_error, float trust) {
  const float later = trust * earlier_error * earlier_error;
  return clamp_finite(later / (later + later_error * later_error), 0, 1);
}

bool is_mirrored(const Placement& square) { return cross(square.right, square.down) < 0; }

}  // namespace

Cascade::Cascade(const Model& model) : model_(model), sampler_(model.kernel_path()) {
  for (const StageSpec& stage : spec().stages) {
    const int side = stage.layout.side;
    sampler_.reserve(side);
    networks_.emplace_back(stage.network, model.packed().stages[networks_.size()],
                           kernels_for(model.kernel_path()));
    networks_.back().run(grow(crop_, std::size_t{1} * side * side), side, side);  // Sizes it.
  }
}

const float* Cascade::run_stage(std::size_t stage, const ImageView& image, const Placement& crop) {
  const StageLayout& layout = spec().stages[stage].layout;
  const std::span<float> values(crop_.data(), std::size_t{1} * layout.side * layout.side);
  sampler_.crop(image, crop, layout.side, layout.side, values);
  sampler_.normalise(values);
  if (profiler_ != nullptr) profiler_->finished("crop");
  const float* outputs = networks_[stage].run(values.data(), layout.side, layout.side).values;
  if (profiler_ != nullptr) profiler_->finished(layout.name);
  return outputs;
}

Face Cascade::locate(const ImageView& image, const Placement& square) {
  const StageLayout& layout = spec().stages.front().layout;
  const Placement crop = square.scaled(layout.width);
  const float* outputs = run_stage(0, image, crop);
  Face face;
  if (layout.has_errors) face.expected_error.emplace();
  for (int i = 0; i < kKeypointCount; ++i) {
    const int keypoint = layout.keypoint(i, is_mirrored(square));
    const Estimate estimate = decode(layout, outputs, i, crop);
    face.keypoints[keypoint] = estimate.point;
    if (face.expected_error) (*face.expected_error)[keypoint] = estimate.error;
  }
  if (layout.has_score) face.score = logistic(clamp_finite(outputs[layout.score_index()], -30, 30));
  return face;
}

std::optional<Face> Cascade::verify(const ImageView& image, const Placement& proposal,
                                    float hopeless) {
  Placement square = proposal;
  Face face = locate(image, square);
  if (!face.score) return face;
  for (int pass = 1; pass < kMaxPasses && *face.score >= hopeless; ++pass) {
    const Placement next = square_of(face.keypoints);
    const float move = length(next.centre - square.centre) + length(next.right - square.right);
    if (move < kSettledMove * next.half_width()) break;
    square = next;
    face = locate(image, square);
  }
  // A real face is as convincing in a mirror; a chance pattern seldom is.
  if (*face.score < 2 * spec().accept_score - 1 || *face.score < hopeless) return {};
  face = midway(face, locate(image, square_of(face.keypoints).mirrored()));
  if (*face.score < spec().accept_score) return {};
  return face;
}

void Cascade::refine(const ImageView& image, Face& face, bool mirrored) {
  refine(image, face, face.keypoints, mirrored);
}

// All at once, so that the later crops arrive while the first net runs.
void Cascade::prefetch_parts(const ImageView& image, const Placement& square,
                             const Shape& guide) const {
  for (const StageSpec& stage : std::span(spec().stages).subspan(1)) {
    for (const bool flipped : {false, true}) {
      Sampler::prefetch(image, stage.layout.part_crop(square, guide, flipped), stage.layout.side);
      if (!stage.layout.mirror_twin) break;
    }
  }
}

std::optional<CloseUp> Cascade::refine(const ImageView& image, Face& face, const Shape& guide,
                                       bool mirrored) {
  if (networks_.size() == 1) return std::nullopt;
  const Placement square = square_of(guide);
  prefetch_parts(image, square, guide);
  CloseUp close_up;
  std::bitset<kKeypointCount> covered;
  for (std::size_t stage = 1; stage < networks_.size(); ++stage) {
    const StageLayout& layout = spec().stages[stage].layout;
    const bool has_errors = layout.has_errors && face.expected_error;
    const Shape before = guide;  // A copy, since it may be the keypoints themselves.
    for (const bool flipped : {mirrored, !mirrored}) {
      const Placement crop = layout.part_crop(square, before, flipped);
      const float* outputs = run_stage(stage, image, crop);
      for (int i = 0; i < layout.point_count(); ++i) {
        const int keypoint = layout.keypoint(i, flipped);
        const Estimate later = decode(layout, outputs, i, crop);
        const float trust = spec().stages[stage].trust;
        float share = share_of_later(1, 1, trust);
        if (has_errors) {
          float& error = (*face.expected_error)[keypoint];
          share = share_of_later(error, later.error, trust);
          error += share * (later.error - error);
          close_up.keypoints[keypoint] = later.point;
          close_up.errors[keypoint] = later.error;
          covered.set(keypoint);
        }
        face.keypoints[keypoint] += share * (later.point - face.keypoints[keypoint]);
      }
      if (!layout.mirror_twin) break;
    }
  }
  return covered.all() ? std::optional(close_up) : std::nullopt;
}

float Cascade::doubt_of(const Face& face) const {
  if (!face.expected_error) return 0;
  return std::accumulate(face.expected_error->begin(), face.expected_error->end(), 0.0F) /
         (kKeypointCount * square_of(face.keypoints).half_width());
}

Placement Cascade::square_of(const Shape& shape) const {
  return fit_square(spec().mean_shape, shape);
}

Face midway(const Face& a, const Face& b) {
  Face face = a;
  if (a.score) face.score = (*a.score + *b.score) / 2;
  for (int k = 0; k < kKeypointCount; ++k) {
    face.keypoints[k] = 0.5F * (a.keypoints[k] + b.keypoints[k]);
    if (!a.expected_error) continue;
    (*face.expected_error)[k] = ((*a.expected_error)[k] + (*b.expected_error)[k]) / 2;
  }
  return face;
}

}  // namespace freckle
