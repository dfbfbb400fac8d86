// A net under fine-tuning, with an offset for each data set's own habits of labelling. The first
// set's stays zero, and the model keeps none.
#pragma once

#include <vector>

#include "trainer/learning/task.h"
#include "trainer/nets/net.h"

namespace freckle::train {

class Student {
 public:
  Student(const NetworkSpec& start, const Task& task, int set_count, const NetOptions& options);

  // Both give the mean measure.
  float learn(const Task& task, Batch& batch, Random random, Optimiser& optimiser);
  float measure(const Task& task, std::vector<Batch>& batches);

  [[nodiscard]] NetworkSpec network() const { return net_.spec(); }
  std::vector<Parameter*> parameters();

 private:
  struct Tally;
  void judge(const Task& task, Batch& batch, Random* random, Tally& tally);

  Net net_;
  Row gains_;  // Of each output's offset: zero but for points.
  Parameter offsets_;
  Matrix gradient_;
};

}  // namespace freckle::train
