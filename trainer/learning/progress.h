// A progress bar with the time left. Where the output is not a terminal, a line for each tenth.
#pragma once

#include <chrono>
#include <cstdio>

#include "trainer/learning/curve.h"

namespace freckle::train {

class Progress {
 public:
  Progress(std::FILE* out, int epochs, int epoch_size)
      : out_(out), epochs_(epochs), epoch_size_(epoch_size) {}

  void show(const Curve& curve);
  void finish(const Curve& curve) const;

 private:
  std::FILE* out_;
  int epochs_;
  int epoch_size_;
  std::chrono::steady_clock::time_point last_shown_;
};

}  // namespace freckle::train
