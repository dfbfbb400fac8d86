// What a net is asked to do: how its examples are made, and what its mistakes cost.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trainer/learning/augment.h"
#include "trainer/learning/non_faces.h"
#include "trainer/maths/matrix.h"

namespace freckle::train {

class Task {
 public:
  virtual ~Task() = default;

  // A side point serves training alone, and comes after the outputs that the model keeps.
  enum class Output { kPoint, kError, kScore, kOther, kSidePoint };

  [[nodiscard]] virtual int side() const = 0;  // Of the net's input.
  [[nodiscard]] virtual const std::vector<Output>& outputs() const = 0;
  [[nodiscard]] int output_count() const { return static_cast<int>(outputs().size()); }
  [[nodiscard]] bool is_finder() const { return outputs().front() == Output::kScore; }

  // Targets are ordered as the outputs are, and start as NaN, which means unknown.
  virtual void show_face(const Subject& subject, Augmenter& augmenter, Random& random,
                         std::span<float> input, std::span<float> target) const = 0;
  virtual void show_non_face(const NonFace& non_face, Augmenter& augmenter, Random& random,
                             std::span<float> input, std::span<float> target) const = 0;

  struct Cost {
    float total = 0;    // What the gradient descends.
    float measure = 0;  // What is reported, and chooses the best epoch; NaN if there is none.
  };

  // For one example. `gradient` starts as zeros.
  virtual Cost judge(std::span<const float> output, std::span<const float> target,
                     std::span<float> gradient) const = 0;
};

std::unique_ptr<Task> make_stage_task(const StageLayout& layout, bool is_first,
                                      const FineTuning& settings);
std::unique_ptr<Task> make_finder_task(Window window, float face_width);

// The cost of a logit, given a probability as its target.
float cross_entropy(float logit, float target, float weight, float& gradient);

struct Batch {
  Matrix inputs;
  Matrix targets;
  std::vector<int> sets;
};

// Makes batches on all threads.
class BatchMaker {
 public:
  BatchMaker(const Task& task, const Augmentation& settings, const Subjects& subjects);

  // `non_face_share` of the examples show one of `non_faces` instead of their subject.
  void make(std::span<const Subject* const> subjects, Random random, Batch& batch,
            const NonFaces* non_faces = nullptr, float non_face_share = 0);

 private:
  const Task* task_;
  std::vector<Augmenter> augmenters_;
};

// A few batches that show all of `subjects`, up to `most`, spread evenly.
std::vector<Batch> batches_of(BatchMaker& maker, const std::vector<Subject>& subjects, int repeats,
                              int most, Random random, const NonFaces* non_faces = nullptr,
                              float non_face_share = 0);

// The same for exactly these subjects.
std::vector<Batch> batches_of(BatchMaker& maker, std::span<const Subject* const> subjects,
                              Random random, const NonFaces* non_faces = nullptr,
                              float non_face_share = 0);

// The distortions that remain when a net is judged: only those that its crops have in use.
Augmentation as_in_use(const Augmentation& training);

}  // namespace freckle::train
