#include <fmt/format.h>

#include <algorithm>

#include "model_file.h"
#include "trainer/learning/phase.h"
#include "trainer/learning/quantize.h"
#include "trainer/learning/student.h"
#include "trainer/learning/training.h"

namespace freckle::train {
namespace {

constexpr int kMostValidationExamples = 2000;
constexpr int kQuantisationExamples = 300;
constexpr int kExamplesPerMinedPicture = 100;

// The paper's output layer works in Kaggle's pixels, 48 to a crop's half-width.
float output_gain(Loss loss) { return loss == Loss::kGaussian ? 1.0F / 48 : 0.25F; }

void resize_outputs(LayerSpec& layer, int count) {
  layer.shape.outputs = count;
  layer.weights.resize(std::size_t{1} * count * layer.shape.fan_in());
  layer.biases.resize(count);
}

// Of each output's known targets; NaN for one that has none.
Row mean_targets(const std::vector<Batch>& batches) {
  Row sum = Row::Zero(batches.front().targets.cols());
  Row count = sum;
  for (const Batch& batch : batches) {
    sum += batch.targets.isNaN().select(0, batch.targets).colwise().sum();
    count += (!batch.targets.isNaN()).cast<float>().colwise().sum();
  }
  return sum / count;
}

// A new net starts by predicting each output's mean, and a plausible error for each keypoint.
void start_at_the_mean(const Row& means, const Task& task, LayerSpec& output) {
  constexpr float kLogError = -2.5F;
  for (int i = 0; i < task.output_count(); ++i) {
    const float unknown = task.outputs()[i] == Task::Output::kError ? kLogError : 0;
    output.biases[i] = std::isnan(means[i]) ? unknown : means[i];
  }
}

// The outputs that a model keeps and that no example labels.
std::vector<int> untaught_outputs(const Row& means, const Task& task) {
  std::vector<int> untaught;
  for (int i = 0; i < task.output_count(); ++i) {
    const Task::Output kind = task.outputs()[i];
    if (kind != Task::Output::kError && kind != Task::Output::kSidePoint && std::isnan(means[i]))
      untaught.push_back(i);
  }
  return untaught;
}

void copy_unit(const LayerSpec& from, int unit, LayerSpec& to) {
  const std::ptrdiff_t first = std::ptrdiff_t{unit} * from.shape.fan_in();
  std::copy_n(from.weights.begin() + first, from.shape.fan_in(), to.weights.begin() + first);
  to.biases[unit] = from.biases[unit];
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

NetOptions options_for(const Training& training, const StartingNet& start,
                       bool only_output_learns) {
  const FineTuning& settings = training.recipe.fine_tune;
  return {.batch_norm = training.recipe.batch_norm && !start.is_trained,
          .keep_input = settings.keep_input,
          .keep_hidden = settings.keep_hidden,
          .first_gain = start.first_gain,
          .output_gain = output_gain(settings.loss),
          .only_output_learns = only_output_learns};
}

const char* measure_name(const Training& training) {
  if (training.task.is_finder()) return "cost";
  return training.recipe.fine_tune.loss == Loss::kGaussian ? "mean squared error (px², 96 px face)"
                                                           : "mean distance (px, 96 px face)";
}

// Faces as a net meets them in use, from the sets of a phase.
std::vector<Batch> plain_batches(const Training& training, const Task& task,
                                 const FineTuning& settings, const std::vector<Subject>& subjects,
                                 int repeats, std::size_t most, Random random,
                                 const NonFaces* non_faces = nullptr, float non_face_share = 0) {
  BatchMaker plain(task, as_in_use(training.recipe.augment), training.subjects);
  const std::vector<Subject> chosen =
      with_shares(subjects, training.subjects.set_names, settings.shares);
  if (settings.shares.empty() || chosen.empty()) {
    return batches_of(plain, subjects, repeats, static_cast<int>(most), random, non_faces,
                      non_face_share);
  }
  return batches_of(plain, draw_by_weight(chosen, most, 0.5), random, non_faces, non_face_share);
}

// What a net's phases share.
struct Progression {
  const Training& training;
  const Scoring& scoring;
  Student& student;
  std::function<NetworkSpec()> network;  // As the model would hold it now.
  std::vector<Batch> sample;
  std::string identity;

  void run(const FineTuning& settings, int number) {
    const Subjects& subjects = training.subjects;
    const std::unique_ptr<Task> task = training.task_for(settings);
    const Random random = training.random.fork(100 + number);
    NonFaces non_faces(subjects);
    const float non_face_share =
        scoring.has_score && !subjects.non_faces.empty() ? settings.non_faces : 0;
    std::vector<Batch> validation = plain_batches(
        training, *task, settings, subjects.validation, training.recipe.augment.shift > 0 ? 4 : 1,
        kMostValidationExamples, random.fork(0), &non_faces, non_face_share);
    BatchMaker maker(*task, training.recipe.augment, subjects);
    Batch batch;
    identity += describe(settings);
    training.curves.push_back(run_phase(
        {.name = fmt::format(fmt::runtime(number > 1 ? "{}, fine-tuning {}" : "{}, fine-tuning"),
                             training.name, number),
         .measure = measure_name(training),
         .identity = identity,
         .data = training.data,
         .random = random.fork(1),
         .schedule = settings.schedule,
         .subjects = with_shares(favouring_unusual(subjects.train, settings.favour_unusual),
                                 subjects.set_names, settings.shares),
         .parameters = student.parameters(),
         .begin_epoch =
             [&](int epoch, Random draws) {
               if ((epoch == 0 && number == 1) || non_face_share == 0 || !scoring.model_with)
                 return;
               const int examples = settings.schedule.epoch_size > 0
                                        ? settings.schedule.epoch_size
                                        : static_cast<int>(subjects.train.size());
               const NetworkSpec int8 = quantize_network(network(), task->side(), sample);
               non_faces.mine(scoring.model_with(int8), examples / kExamplesPerMinedPicture, draws);
             },
         .learn =
             [&](std::span<const Subject* const> chosen, Random step, Optimiser& optimiser) {
               maker.make(chosen, step.fork(0), batch, &non_faces, non_face_share);
               return student.learn(*task, batch, step.fork(1), optimiser);
             },
         .validate = [&] { return student.measure(*task, validation); }},
        training.options));
  }
};

}  // namespace

NetworkSpec fine_tune(const Training& training, StartingNet start, const Scoring& scoring) {
  std::vector<FineTuning> phases = training.recipe.later_phases;
  phases.insert(phases.begin(), training.recipe.fine_tune);
  std::erase_if(phases, [](const FineTuning& phase) { return phase.schedule.epochs == 0; });
  if (phases.empty()) return start.network;
  const Task& task = training.task;
  const auto sample_of = [&](const FineTuning& phase, std::size_t count) {
    return plain_batches(training, task, phase, training.subjects.train, 1, count,
                         training.random.fork(100));
  };
  std::vector<Batch> sample;
  bool lacks_labels = false;
  for (const FineTuning& phase : phases) {
    const std::vector<Batch> own = sample_of(phase, kMostValidationExamples);
    lacks_labels |= !untaught_outputs(mean_targets(own), task).empty();
    sample.insert(sample.end(), own.begin(), own.end());
  }

  LayerSpec& output = start.network.layers.back();
  const int runtime_outputs = output.shape.outputs;
  resize_outputs(output, task.output_count());
  if (!start.is_trained)
    start_at_the_mean(mean_targets(sample_of(phases.front(), kMostValidationExamples)), task,
                      output);
  // With nothing to remind it, an output would drift if the layers below it moved.
  const std::vector<int> kept =
      start.is_trained ? untaught_outputs(mean_targets(sample), task) : std::vector<int>();
  const NetOptions options = options_for(training, start, start.is_trained && lacks_labels);
  Student student(start.network, task, sample, static_cast<int>(training.subjects.set_names.size()),
                  options);
  const auto network = [&] {
    NetworkSpec spec = student.network();
    for (const int unit : kept) copy_unit(output, unit, spec.layers.back());
    resize_outputs(spec.layers.back(), runtime_outputs);
    return spec;
  };

  Progression progression{
      training,
      scoring,
      student,
      network,
      sample_of(phases.front(), kQuantisationExamples),
      fmt::format("{} {} {} {} {} ", training.identity, describe(start.network), start.first_gain,
                  options.batch_norm, describe(training.recipe.augment))};
  for (int number = 0; const FineTuning& phase : phases) progression.run(phase, ++number);
  return network();
}

std::string describe(const NetworkSpec& network) {
  std::string text;
  for (const LayerSpec& layer : network.layers) {
    text += fmt::format("{}/{}/{}/{}", fingerprint(std::as_bytes(std::span(layer.weights))),
                        fingerprint(std::as_bytes(std::span(layer.biases))), layer.shape.stride,
                        static_cast<int>(layer.activation));
  }
  return text;
}

}  // namespace freckle::train
