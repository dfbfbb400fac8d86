#include "trainer/learning/task.h"

#include <omp.h>

#include <algorithm>

#include "float_layer.h"

namespace freckle::train {

float cross_entropy(float logit, float target, float weight, float& gradient) {
  gradient = weight * (logistic(logit) - target);
  return weight * (std::max(logit, 0.0F) - target * logit + std::log1p(std::exp(-std::abs(logit))));
}

BatchMaker::BatchMaker(const Task& task, const Augmentation& settings, const Subjects& subjects)
    : task_(&task), augmenters_(omp_get_max_threads(), Augmenter(settings, subjects)) {}

void BatchMaker::make(std::span<const Subject* const> subjects, Random random, Batch& batch,
                      const NonFaces* non_faces, float non_face_share) {
  const auto count = static_cast<Eigen::Index>(subjects.size());
  batch.inputs.resize(count, task_->side() * task_->side());
  batch.targets.setConstant(count, task_->output_count(), kUnlabelled.x);
  batch.sets.resize(count);
  constexpr Eigen::Index kPassesOverAnInput = 32;
  parallel_for(count, kPassesOverAnInput * batch.inputs.cols(), [&](Eigen::Index i) {
    Random own = random.fork(i);
    Augmenter& augmenter = augmenters_[omp_get_thread_num()];
    const std::span<float> input = span_of(batch.inputs.row(i));
    const std::span<float> target = span_of(batch.targets.row(i));
    batch.sets[i] = subjects[i]->set;
    if (own.chance(non_face_share)) {
      task_->show_non_face(non_faces->draw(*subjects[i], own), augmenter, own, input, target);
    } else {
      task_->show_face(*subjects[i], augmenter, own, input, target);
    }
  });
}

std::vector<Batch> batches_of(BatchMaker& maker, const std::vector<Subject>& subjects, int repeats,
                              int most, Random random, const NonFaces* non_faces,
                              float non_face_share) {
  std::vector<const Subject*> chosen(std::min<std::size_t>(most, repeats * subjects.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = &subjects[i * subjects.size() / chosen.size()];
  return batches_of(maker, chosen, random, non_faces, non_face_share);
}

std::vector<Batch> batches_of(BatchMaker& maker, std::span<const Subject* const> subjects,
                              Random random, const NonFaces* non_faces, float non_face_share) {
  constexpr std::size_t kBatch = 100;
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < subjects.size(); first += kBatch) {
    maker.make(subjects.subspan(first, std::min(kBatch, subjects.size() - first)),
               random.fork(first), batches.emplace_back(), non_faces, non_face_share);
  }
  return batches;
}

Augmentation as_in_use(const Augmentation& training) {
  // A net that is never shown a shifted crop is meant for crops that are given, as Kaggle's are.
  if (training.shift == 0) return {.rotation = 0, .scale = 0};
  return {
      .rotation = training.rotation, .scale = training.scale, .shift = training.shift, .calm = 1};
}

}  // namespace freckle::train
