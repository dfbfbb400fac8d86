#include "trainer/learning/student.h"

#include <algorithm>
#include <cmath>

namespace freckle::train {

struct Student::Tally {
  float sum = 0;
  float count = 0;

  [[nodiscard]] float mean() const { return sum / std::max(count, 1.0F); }
};

Student::Student(const NetworkSpec& start, const Task& task, const std::vector<Batch>& sample,
                 int set_count, const NetOptions& options)
    : net_(start, task.side(), options),
      gains_(Matrix::Zero(set_count, task.output_count())),
      offsets_{Matrix::Zero(set_count, task.output_count())} {
  for (int i = 0; i < task.output_count(); ++i) {
    if (task.outputs()[i] != Task::Output::kPoint) continue;
    int first = set_count - 1;
    for (const Batch& batch : sample) {
      for (Eigen::Index row = 0; row < batch.targets.rows(); ++row) {
        if (!std::isnan(batch.targets(row, i))) first = std::min(first, batch.sets[row]);
      }
    }
    gains_.col(i).tail(set_count - 1 - first) = options.output_gain;
  }
}

void Student::judge(const Task& task, Batch& batch, Random* random, Tally& tally) {
  Matrix& outputs = net_.forward(batch.inputs, random);
  gradient_.setZero(outputs.rows(), outputs.cols());
  for (Eigen::Index i = 0; i < outputs.rows(); ++i) {
    outputs.row(i) += gains_.row(batch.sets[i]) * offsets_.value.row(batch.sets[i]);
    const Task::Cost cost = task.judge(span_of(outputs.row(i)), span_of(batch.targets.row(i)),
                                       span_of(gradient_.row(i)));
    // Only an example without a measure may be left out, never a net that has blown up.
    if (std::isnan(cost.measure) && std::isfinite(cost.total)) continue;
    tally.sum += cost.measure;
    ++tally.count;
  }
}

float Student::learn(const Task& task, Batch& batch, Random random, Optimiser& optimiser) {
  Tally tally;
  judge(task, batch, &random, tally);
  gradient_ /= static_cast<float>(gradient_.rows());
  Matrix by_set = Matrix::Zero(offsets_.value.rows(), offsets_.value.cols());
  for (Eigen::Index i = 0; i < gradient_.rows(); ++i) {
    by_set.row(batch.sets[i]) += gains_.row(batch.sets[i]) * gradient_.row(i);
  }
  optimiser.update(offsets_, span_of(by_set));
  net_.learn(gradient_, optimiser);
  return tally.mean();
}

float Student::measure(const Task& task, std::vector<Batch>& batches) {
  Tally tally;
  for (Batch& batch : batches) judge(task, batch, nullptr, tally);
  return tally.mean();
}

std::vector<Parameter*> Student::parameters() {
  std::vector<Parameter*> all = net_.parameters();
  all.push_back(&offsets_);
  return all;
}

}  // namespace freckle::train
