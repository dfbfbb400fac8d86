// What a score learns to refuse: scenes, badly placed faces, and the net's own past mistakes.
#pragma once

#include <vector>

#include "freckle/model_spec.h"
#include "trainer/corpus/subjects.h"
#include "trainer/learning/augment.h"
#include "trainer/maths/random.h"

namespace freckle::train {

struct NonFace {
  const GreyImage* image = nullptr;
  Placement square;
  bool is_crop = false;  // To be shown as tightly cut as a set of crops is.

  // `width` is in squares.
  View view(float width, const Augmentation& jitter, Random& random) const;
};

class NonFaces {
 public:
  explicit NonFaces(const Subjects& subjects) : subjects_(&subjects) {}

  // What to show in the place of `subject`.
  [[nodiscard]] NonFace draw(const Subject& subject, Random& random) const;

  // Hard-negative mining: searches `pictures` random views of the training images with `model`, and
  // keeps the false faces that convince it most. Its first stage judges them if it has a score, and
  // otherwise its finder.
  void mine(const ModelSpec& model, int pictures, Random random);

 private:
  const Subjects* subjects_;
  std::vector<NonFace> hard_;
};

}  // namespace freckle::train
