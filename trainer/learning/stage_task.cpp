// A stage's task: keypoints, their expected errors and the face score, from one crop.
#include <algorithm>

#include "trainer/learning/task.h"

namespace freckle::train {
namespace {

constexpr float kKagglePixels = 48;  // In the half-width of a crop.

// Beside a mean distance, which is about 0.03. Both are small, so that the keypoints come first.
constexpr float kErrorWeight = 0.01F;
constexpr float kScoreWeight = 0.1F;

constexpr float kSmoothing = 0.002F;  // Rounds off the distance's corner at zero.

class StageTask final : public Task {
 public:
  StageTask(StageLayout layout, bool is_first, const FineTuning& settings)
      : layout_(std::move(layout)), is_first_(is_first), settings_(settings) {}

  [[nodiscard]] int side() const override { return layout_.side; }
  [[nodiscard]] int point_outputs() const override { return 2 * layout_.keypoint_count(); }
  [[nodiscard]] int output_count() const override {
    return layout_.output_count() + (settings_.ibug_weight > 0 ? 2 * kLandmarkCount : 0);
  }

  void show_face(const Subject& subject, Augmenter& augmenter, Random& random,
                 std::span<float> input, std::span<float> target) const override {
    const bool mirrored = random.chance(layout_.mirror_twin ? 0.5F : augmenter.settings().mirror);
    const Placement whole = subject.first_square.scaled(layout_.width);
    View view(!is_first_ ? layout_.part_crop(subject.square, subject.shape, mirrored)
              : mirrored ? whole.mirrored()
                         : whole,
              augmenter.settings(), random);
    view.warp(subject, augmenter.settings().warp, random);
    shoot(*subject.face->image, view, augmenter, random, input);

    std::array<Point, kKeypointCount + kLandmarkCount> labels;
    std::size_t count = 0;
    for (int i = 0; i < layout_.keypoint_count(); ++i) {
      labels[count++] = subject.face->keypoints[layout_.keypoint(i, mirrored)];
    }
    const std::vector<Point>& ibug = subject.face->landmarks;
    for (std::size_t i = 0; i < ibug.size() && settings_.ibug_weight > 0; ++i) {
      labels[count++] = ibug[mirrored ? kMirroredLandmark[i] : i];
    }
    std::array<CropPoint, labels.size()> points;
    view.locate(std::span(labels).first(count), points);
    for (int i = 0; i < static_cast<int>(count); ++i) {
      const int extra = i - layout_.keypoint_count();
      if (extra >= 0 && std::max(std::abs(points[i].x), std::abs(points[i].y)) > 1) continue;
      const int at = extra < 0 ? 2 * i : layout_.output_count() + 2 * extra;
      target[at] = points[i].x;
      target[at + 1] = points[i].y;
    }
    // From faces alone, a score would only learn to say yes.
    if (layout_.has_score && settings_.non_faces > 0) target[layout_.score_index()] = 1;
  }

  void show_non_face(const NonFace& non_face, Augmenter& augmenter, Random& random,
                     std::span<float> input, std::span<float> target) const override {
    const View view(non_face.square.scaled(layout_.width), as_in_use(augmenter.settings()), random);
    shoot(*non_face.image, view, augmenter, random, input);
    target[layout_.score_index()] = 0;
  }

  Cost judge(std::span<const float> output, std::span<const float> target,
             std::span<float> gradient) const override {
    Cost cost;
    float known = 0;
    const float share = 1.0F / layout_.keypoint_count();
    for (int i = 0; i < layout_.keypoint_count(); ++i) {
      if (std::isnan(target[2 * i])) continue;
      ++known;
      const CropPoint miss = miss_at(2 * i, output, target);
      if (settings_.loss == Loss::kGaussian) {
        cost.total += linear_gaussian(miss, &gradient[2 * i]);
        cost.measure += kKagglePixels * kKagglePixels * dot(miss, miss) / 2;
      } else {
        cost.total += distance(miss, share, &gradient[2 * i]);
        cost.measure += kKagglePixels * layout_.width * length(miss);
      }
      if (!layout_.has_errors) continue;
      const int at = layout_.first_error() + i;
      cost.total += surprise(length(miss), output[at], kErrorWeight * share, gradient[at]);
    }
    cost.measure /= known;

    if (const int at = layout_.score_index(); layout_.has_score && !std::isnan(target[at])) {
      cost.total += cross_entropy(output[at], target[at], kScoreWeight, gradient[at]);
    }
    for (int at = layout_.output_count(); at < output_count(); at += 2) {
      if (std::isnan(target[at])) continue;
      const float weight = settings_.ibug_weight / kLandmarkCount;
      cost.total += distance(miss_at(at, output, target), weight, &gradient[at]);
    }
    return cost;
  }

 private:
  void shoot(const GreyImage& image, const View& view, Augmenter& augmenter, Random& random,
             std::span<float> input) const {
    const std::span<float> luma = augmenter.shoot(image, view, layout_.side, random);
    augmenter.sampler.normalise(luma);
    std::copy(luma.begin(), luma.end(), input.begin());
  }

  static CropPoint miss_at(int at, std::span<const float> output, std::span<const float> target) {
    return {output[at] - target[at], output[at + 1] - target[at + 1]};
  }

  // The paper's output layer, with a fixed precision.
  float linear_gaussian(CropPoint miss, float* gradient) const {
    const float beta = settings_.precision * kKagglePixels * kKagglePixels;
    gradient[0] = beta * miss.x;
    gradient[1] = beta * miss.y;
    return beta * dot(miss, miss) / 2;
  }

  static float distance(CropPoint miss, float weight, float* gradient) {
    const float size = std::sqrt(dot(miss, miss) + kSmoothing * kSmoothing);
    gradient[0] = weight * miss.x / size;
    gradient[1] = weight * miss.y / size;
    return weight * size;
  }

  // Least when the expected error is the mean of the real ones. The keypoint gets no gradient from
  // it, or the net would give up on hard faces.
  static float surprise(float error, float log_expected, float weight, float& gradient) {
    constexpr float kLargestRatio = 20;  // One wrong label must not swamp a batch.
    const float ratio = std::min(error * std::exp(-log_expected), kLargestRatio);
    gradient = weight * (1 - ratio);
    return weight * (ratio + log_expected);
  }

  StageLayout layout_;
  bool is_first_;
  FineTuning settings_;
};

}  // namespace

std::unique_ptr<Task> make_stage_task(const StageLayout& layout, bool is_first,
                                      const FineTuning& settings) {
  return std::make_unique<StageTask>(layout, is_first, settings);
}

}  // namespace freckle::train
