#include "trainer/learning/checkpoint.h"

#include <algorithm>
#include <array>

#include "freckle/error.h"
#include "io/os/atomic_file.h"
#include "model_file.h"

namespace freckle::train {
namespace {

constexpr std::size_t kMaxCheckpointBytes = 5 * kMaxModelBytes;

using Summary = std::array<float, 5>;

// Calls visit(name, values) on each array of a checkpoint whose size is known beforehand.
template <class State, class Visit>
void for_each_array(State& checkpoint, const std::vector<Parameter*>& parameters, Visit visit) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string prefix = "parameter" + std::to_string(i) + ".";
    visit(prefix + "best", span_of(checkpoint.best[i]));
    if (checkpoint.is_finished) continue;
    visit(prefix + "value", span_of(parameters[i]->value));
    visit(prefix + "velocity", span_of(parameters[i]->velocity));
    visit(prefix + "mean_square", span_of(parameters[i]->mean_square));
  }
  visit("training", span_of(checkpoint.curve.training));
  visit("validation", span_of(checkpoint.curve.validation));
}

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint,
                     const std::vector<Parameter*>& parameters) {
  const Curve& curve = checkpoint.curve;
  ModelFile contents{{{"phase", curve.name}}};
  const auto put = [&](const std::string& name, std::span<const float> values) {
    contents.tensors[name] = {"F32", {std::ssize(values)}, std::as_bytes(values)};
  };
  const Summary summary = {checkpoint.best_measure, static_cast<float>(curve.best_epoch),
                           static_cast<float>(curve.seconds), static_cast<float>(curve.diverged),
                           static_cast<float>(checkpoint.is_finished)};
  put("summary", summary);
  for_each_array(checkpoint, parameters, put);
  io::write_atomically(file, write_model_file(contents, kMaxCheckpointBytes));
}

void load_checkpoint(const std::filesystem::path& file, Checkpoint& checkpoint,
                     const std::vector<Parameter*>& parameters) try {
  const std::vector<std::byte> bytes = read_model_bytes(file, kMaxCheckpointBytes);
  ModelFile contents = parse_model_file(bytes, kMaxCheckpointBytes);
  const auto get = [&](const std::string& name, std::span<float> values) {
    const std::span<const std::byte> stored = contents.tensors[name].bytes;
    if (stored.size() != values.size_bytes()) throw Error("it does not fit this phase");
    std::copy(stored.begin(), stored.end(), std::as_writable_bytes(values).begin());
  };
  Summary summary;
  get("summary", summary);
  Curve& curve = checkpoint.curve;
  checkpoint.best_measure = summary[0];
  curve.best_epoch = static_cast<int>(summary[1]);
  curve.seconds = summary[2];
  curve.diverged = summary[3] != 0;
  checkpoint.is_finished = summary[4] != 0;
  curve.training.resize(contents.tensors["training"].bytes.size() / sizeof(float));
  curve.validation.resize(curve.training.size());
  for_each_array(checkpoint, parameters, get);
  for (Parameter* parameter : parameters) parameter->refresh();
} catch (const Error& error) {
  throw Error(file.string() + ": this checkpoint cannot be used; delete it to train its phase " +
              "again [" + error.what() + "]");
}

}  // namespace freckle::train
