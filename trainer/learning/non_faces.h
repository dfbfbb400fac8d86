// What a score learns to refuse: scenes, badly placed faces, and the net's own past mistakes.
#pragma once

#include <vector>

#include "freckle/model_spec.h"
#include "trainer/corpus/corpus.h"
#include "trainer/maths/random.h"

namespace freckle::train {

struct NonFace {
  const GreyImage* image = nullptr;
  Placement square;
};

class NonFaces {
 public:
  explicit NonFaces(const Subjects& subjects) : subjects_(&subjects) {}

  [[nodiscard]] NonFace draw(Random& random) const;

  // Hard-negative mining: searches `pictures` random views of the training images with `model`, and
  // keeps the false faces that convince it most. Its first stage judges them if it has a score, and
  // otherwise its finder.
  void mine(const ModelSpec& model, int pictures, Random random);

 private:
  const Subjects* subjects_;
  std::vector<NonFace> hard_;
};

}  // namespace freckle::train
