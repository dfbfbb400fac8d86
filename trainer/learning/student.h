// A net under fine-tuning, with an offset for each data set's own habits of labelling. The first
// set that labels a point has none for it, and the model keeps none.
#pragma once

#include <vector>

#include "trainer/learning/task.h"
#include "trainer/nets/net.h"

namespace freckle::train {

class Student {
 public:
  // `sample` shows which sets label what.
  Student(const NetworkSpec& start, const Task& task, const std::vector<Batch>& sample,
          int set_count, const NetOptions& options);

  // Both give the mean measure.
  float learn(const Task& task, Batch& batch, Random random, Optimiser& optimiser);
  float measure(const Task& task, std::vector<Batch>& batches);

  [[nodiscard]] NetworkSpec network() const { return net_.spec(); }
  std::vector<Parameter*> parameters();

 private:
  struct Tally;
  void judge(const Task& task, Batch& batch, Random* random, Tally& tally);

  Net net_;
  Matrix gains_;  // Of each set's offsets: zero where it has none.
  Parameter offsets_;
  Matrix gradient_;
};

}  // namespace freckle::train
