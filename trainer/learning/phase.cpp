#include "trainer/learning/phase.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "freckle/error.h"
#include "trainer/data/stable_hash.h"
#include "trainer/learning/checkpoint.h"
#include "trainer/learning/progress.h"

namespace freckle::train {
namespace {

using Clock = std::chrono::steady_clock;

constexpr float kDivergence = 1000;  // Times the best measure so far.

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

int epoch_size_of(const Phase& phase) {
  const int batch = phase.schedule.batch;
  return phase.schedule.epoch_size == 0 ? static_cast<int>(phase.subjects.size())
                                        : round_up(phase.schedule.epoch_size, batch);
}

// Every subject once or, for an epoch of a set size, evenly spaced draws along their weights.
std::vector<const Subject*> epoch_order(const Phase& phase, Random random) {
  std::vector<const Subject*> order;
  if (phase.schedule.epoch_size == 0) {
    for (const Subject& subject : phase.subjects) order.push_back(&subject);
  } else {
    order = draw_by_weight(phase.subjects, epoch_size_of(phase), random.uniform(0.01F, 0.99F));
  }
  random.shuffle(order);
  return order;
}

float run_epoch(const Phase& phase, int epoch, int steps, Optimiser& optimiser) {
  const Random random = phase.random.fork(epoch);
  if (phase.begin_epoch) phase.begin_epoch(epoch, random.fork(0));
  const std::vector<const Subject*> order = epoch_order(phase, random.fork(1));
  const std::size_t batch = phase.schedule.batch;
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const auto rest = std::span(order).subspan(step * batch);
    optimiser.begin_step(epoch * steps + step);
    sum += phase.learn(rest.first(std::min(batch, rest.size())), random.fork(2 + step), optimiser);
  }
  return static_cast<float>(sum / steps);
}

// One for the same settings and other data, or one from when names did not tell the data.
bool has_unusable_checkpoint(const std::filesystem::path& folder, const std::string& settings) {
  std::error_code absent;
  return std::ranges::any_of(
      std::filesystem::directory_iterator(folder, absent), [&](const auto& entry) {
        const std::string name = entry.path().filename().string();
        return name.ends_with(".checkpoint") &&
               (name.starts_with(settings) || name.find('-') == std::string::npos);
      });
}

void keep_as_best(const Phase& phase, float measure, Checkpoint& state) {
  state.best_measure = measure;
  state.curve.best_epoch = static_cast<int>(state.curve.validation.size());
  state.best.resize(phase.parameters.size());
  for (std::size_t i = 0; i < state.best.size(); ++i) state.best[i] = phase.parameters[i]->value;
}

}  // namespace

Curve run_phase(const Phase& phase, const FitOptions& options) {
  const int steps = round_up(epoch_size_of(phase), phase.schedule.batch) / phase.schedule.batch;
  const std::unique_ptr<Optimiser> optimiser = make_optimiser(phase.schedule, steps);
  for (Parameter* parameter : phase.parameters) optimiser->prepare(*parameter);
  Checkpoint state{{phase.name, phase.measure}};
  Curve& curve = state.curve;
  curve.start = phase.validate();
  keep_as_best(phase, curve.start, state);
  const std::string settings = fmt::format("{:016x}", stable_hash(phase.identity));
  const auto file = options.checkpoints / fmt::format("{}-{}.checkpoint", settings, phase.data);
  if (std::filesystem::exists(file)) {
    load_checkpoint(file, state, phase.parameters);
  } else if (options.progress != nullptr &&
             has_unusable_checkpoint(options.checkpoints, settings)) {
    fmt::print(options.progress,
               "{}: no checkpoint here is known to match this data, so it starts afresh\n",
               phase.name);
  }

  Progress progress(options.progress, phase.schedule.epochs, epoch_size_of(phase));
  auto last_saved = Clock::now();
  while (!state.is_finished) {
    const auto start = Clock::now();
    const auto epoch = static_cast<int>(curve.training.size());
    curve.training.push_back(run_epoch(phase, epoch, steps, *optimiser));
    const float measure = curve.validation.emplace_back(phase.validate());
    if (measure < state.best_measure) keep_as_best(phase, measure, state);
    curve.seconds += seconds_since(start);
    curve.diverged = !(measure <= kDivergence * state.best_measure);
    state.is_finished = curve.diverged || epoch + 1 >= phase.schedule.epochs;
    if (state.is_finished || seconds_since(last_saved) >= options.checkpoint_seconds) {
      save_checkpoint(file, state, phase.parameters);
      last_saved = Clock::now();
    }
    if (curve.diverged) {
      throw Error(fmt::format(
          "{} diverged in epoch {}; lower its rate. Its best epoch, {}, is kept in {}, and running "
          "the same recipe again goes on with that",
          phase.name, epoch + 1, curve.best_epoch, file.string()));
    }
    progress.show(curve);
    if (options.on_epoch) options.on_epoch(curve);
  }
  progress.finish(curve);
  for (std::size_t i = 0; i < state.best.size(); ++i) {
    phase.parameters[i]->value = std::move(state.best[i]);
    phase.parameters[i]->refresh();
  }
  return curve;
}

}  // namespace freckle::train
