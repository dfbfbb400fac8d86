#include <fmt/format.h>

#include <algorithm>

#include "model_file.h"
#include "trainer/learning/phase.h"
#include "trainer/learning/quantize.h"
#include "trainer/learning/training.h"
#include "trainer/nets/net.h"

namespace freckle::train {
namespace {

constexpr int kMostValidationExamples = 2000;
constexpr int kExamplesPerMinedPicture = 100;

// The paper's output layer works in Kaggle's pixels, 48 to a crop's half-width.
float output_gain(Loss loss) { return loss == Loss::kGaussian ? 1.0F / 48 : 0.25F; }

void resize_outputs(LayerSpec& layer, int count) {
  layer.shape.outputs = count;
  layer.weights.resize(std::size_t{1} * count * layer.shape.fan_in());
  layer.biases.resize(count);
}

// A new net starts by predicting each keypoint's mean, and a plausible error for it.
void start_at_the_mean(const std::vector<Batch>& batches, int point_outputs, LayerSpec& output) {
  constexpr float kLogError = -2.5F;
  for (int i = 0; i < output.shape.outputs; ++i) {
    float sum = 0;
    float count = 0;
    for (const Batch& batch : batches) {
      const auto column = batch.targets.col(i);
      sum += column.isNaN().select(0, column).sum();
      count += static_cast<float>(column.size() - column.isNaN().count());
    }
    const bool is_error = i >= point_outputs && i < point_outputs * 3 / 2;
    output.biases[i] = count > 0 ? sum / count : is_error ? kLogError : 0;
  }
}

std::vector<Subject> favouring_unusual(std::vector<Subject> subjects, float strength) {
  MeanShape mean;
  for (const Subject& subject : subjects) {
    for (int k = 0; k < kKeypointCount; ++k) {
      mean[k] += 1.0F / subjects.size() * subject.square.to_crop(subject.shape[k]);
    }
  }
  for (Subject& subject : subjects) {
    constexpr float kUsualDistance = 0.08F;
    float distance = 0;
    for (int k = 0; k < kKeypointCount; ++k) {
      distance += length(subject.square.to_crop(subject.shape[k]) - mean[k]) / kKeypointCount;
    }
    subject.weight *= std::pow(std::clamp(distance / kUsualDistance, 0.5F, 2.5F), strength);
  }
  return subjects;
}

// A net with an offset for each data set's own habits of labelling. The first set's stays zero.
class Student {
 public:
  Student(const Training& training, const NetworkSpec& start, const NetOptions& options)
      : net(start, training.task.side(), options),
        task_(&training.task),
        gain_(options.output_gain) {
    const int last_set =
        std::max(training.subjects.train.back().set, training.subjects.validation.back().set);
    offsets_.value.setZero(last_set + 1, task_->point_outputs());
  }

  struct Tally {
    float sum = 0;
    float count = 0;
  };

  void judge(Batch& batch, Random* random, Tally& tally) {
    Matrix& outputs = net.forward(batch.inputs, random);
    gradient_.setZero(outputs.rows(), outputs.cols());
    for (Eigen::Index i = 0; i < outputs.rows(); ++i) {
      outputs.row(i).head(offsets_.value.cols()) += gain_ * offsets_.value.row(batch.sets[i]);
      const Task::Cost cost = task_->judge(span_of(outputs.row(i)), span_of(batch.targets.row(i)),
                                           span_of(gradient_.row(i)));
      // Only an example without a measure may be left out, never a net that has blown up.
      if (std::isnan(cost.measure) && std::isfinite(cost.total)) continue;
      tally.sum += cost.measure;
      ++tally.count;
    }
  }

  float learn(Batch& batch, Random random, Optimiser& optimiser) {
    Tally tally;
    judge(batch, &random, tally);
    gradient_ /= static_cast<float>(gradient_.rows());
    Matrix by_set = Matrix::Zero(offsets_.value.rows(), offsets_.value.cols());
    for (Eigen::Index i = 0; i < gradient_.rows(); ++i) {
      if (batch.sets[i] > 0)
        by_set.row(batch.sets[i]) += gain_ * gradient_.row(i).head(by_set.cols());
    }
    optimiser.update(offsets_, span_of(by_set));
    net.learn(gradient_, optimiser);
    return tally.sum / std::max(tally.count, 1.0F);
  }

  std::vector<Parameter*> parameters() {
    std::vector<Parameter*> all = net.parameters();
    all.push_back(&offsets_);
    return all;
  }

  Net net;

 private:
  const Task* task_;
  float gain_;
  Parameter offsets_;
  Matrix gradient_;
};

NetOptions options_for(const Training& training, const StartingNet& start, const Scoring& scoring) {
  const FineTuning& settings = training.recipe.fine_tune;
  return {.batch_norm = training.recipe.batch_norm && !start.is_trained,
          .keep_input = settings.keep_input,
          .keep_hidden = settings.keep_hidden,
          .first_gain = start.first_gain,
          .output_gain = output_gain(settings.loss),
          // Without non-faces to remind it, a score would drift if the layers below it moved.
          .only_output_learns = scoring.has_score && training.subjects.non_faces.empty()};
}

const char* measure_name(const Training& training) {
  if (training.task.point_outputs() == 0) return "cost";
  return training.recipe.fine_tune.loss == Loss::kGaussian ? "mean squared error" : "mean distance";
}

}  // namespace

NetworkSpec fine_tune(const Training& training, StartingNet start, const Scoring& scoring) {
  const FineTuning& settings = training.recipe.fine_tune;
  if (settings.schedule.epochs == 0) return start.network;
  const Subjects& subjects = training.subjects;
  const NetOptions options = options_for(training, start, scoring);
  NonFaces non_faces(subjects);
  const float non_face_share =
      scoring.has_score && !options.only_output_learns ? settings.non_faces : 0;

  BatchMaker maker(training.task, training.recipe.augment, subjects);
  BatchMaker plain(training.task, as_in_use(training.recipe.augment), subjects);
  const int repeats = training.recipe.augment.shift > 0 ? 4 : 1;
  std::vector<Batch> validation =
      batches_of(plain, subjects.validation, repeats, kMostValidationExamples,
                 training.random.fork(100), &non_faces, non_face_share);
  const std::vector<Batch> sample =
      batches_of(plain, subjects.train, 1, 300, training.random.fork(101));

  LayerSpec& output = start.network.layers.back();
  const int runtime_outputs = output.shape.outputs;
  resize_outputs(output, training.task.output_count());
  if (!start.is_trained) start_at_the_mean(sample, training.task.point_outputs(), output);
  Student student(training, start.network, options);
  const auto result = [&] {
    NetworkSpec network = student.net.spec();
    resize_outputs(network.layers.back(), runtime_outputs);
    return network;
  };

  Batch batch;
  training.curves.push_back(run_phase(
      {.name = training.name + ", fine-tuning",
       .measure = measure_name(training),
       .identity =
           fmt::format("{} {} {} {} {} {} {} {} {}", training.identity, describe(start.network),
                       start.first_gain, options.batch_norm, describe(settings),
                       describe(training.recipe.augment), describe(subjects.train),
                       describe(subjects.validation), subjects.non_faces.size()),
       .random = training.random.fork(102),
       .schedule = settings.schedule,
       .subjects = favouring_unusual(subjects.train, settings.favour_unusual),
       .parameters = student.parameters(),
       .begin_epoch =
           [&](int epoch, Random random) {
             if (epoch == 0 || non_face_share == 0 || !scoring.model_with) return;
             const int examples =
                 std::max<int>(settings.schedule.epoch_size, subjects.train.size());
             const NetworkSpec int8 = quantize_network(result(), training.task.side(), sample);
             non_faces.mine(scoring.model_with(int8), examples / kExamplesPerMinedPicture, random);
           },
       .learn =
           [&](std::span<const Subject* const> chosen, Random step, Optimiser& optimiser) {
             maker.make(chosen, step.fork(0), batch, &non_faces, non_face_share);
             return student.learn(batch, step.fork(1), optimiser);
           },
       .validate =
           [&] {
             Student::Tally tally;
             for (Batch& some : validation) student.judge(some, nullptr, tally);
             return tally.sum / std::max(tally.count, 1.0F);
           }},
      training.options));
  return result();
}

std::string describe(const NetworkSpec& network) {
  std::string text;
  for (const LayerSpec& layer : network.layers) {
    text += fmt::format("{}/{}/{}", fingerprint(std::as_bytes(std::span(layer.weights))),
                        layer.shape.stride, static_cast<int>(layer.activation));
  }
  return text;
}

}  // namespace freckle::train
