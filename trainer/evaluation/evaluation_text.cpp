#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "trainer/evaluation/evaluation.h"

namespace freckle::train {
namespace {

using Json = nlohmann::ordered_json;

std::string line(std::string_view name, std::string_view value) {
  return fmt::format("  {:<28}{}\n", name, value);
}

std::string keypoint_table(const Scores& scores) {
  const auto row = [](std::string_view name, std::string_view error, std::string_view offset_free,
                      std::string_view rmse) {
    return line(name, fmt::format("{:<23}{:<23}{}", error, offset_free, rmse));
  };
  std::string text = "\n";
  text += row("", "error, %", "offset-free, %", "RMSE, pixels");
  for (int k = 0; k < kKeypointCount; ++k) {
    const auto& [rmse, error, offset_free] = scores.keypoints[k];
    text += row(kKeypointNames[k], to_text(error, 2), to_text(offset_free, 2), to_text(rmse, 3));
  }
  return text;
}

bool is_measured(const Accuracy& accuracy) { return !std::isnan(accuracy.error.value); }

std::string errors_line(std::string_view name, const Accuracy& accuracy) {
  return line(name, fmt::format("{}; offset-free {}", to_text(accuracy.error, 2),
                                to_text(accuracy.offset_free_error, 2)));
}

std::string summary(const SetResult& result) {
  const Scores& scores = result.scores;
  std::string text = fmt::format("{} on {}: {} faces, {}\n", result.contender, result.set,
                                 scores.faces, description_of(result.start));
  if (result.left_out > 0)
    text += line("left out: too few labels", std::to_string(result.left_out));
  if (scores.faces_without_unit > 0) {
    text += line("in the RMSE alone",
                 fmt::format("{} faces with one label", scores.faces_without_unit));
  }
  if (scores.faces_with_implied_unit > 0) {
    text += line("eye distance estimated", fmt::format("{} faces without both outer eye corners",
                                                       scores.faces_with_implied_unit));
  }
  if (result.start == Start::kSearch) text += line("found, %", to_text(scores.found_percent, 1));
  text += errors_line("error, %", scores.overall);
  if (is_measured(scores.landmarks)) text += errors_line("68 points' error, %", scores.landmarks);
  if (is_measured(scores.pupils)) text += errors_line("pupils' error, %", scores.pupils);
  text += line("faces with error > 10%, %", to_text(scores.above_10_percent, 1));
  text += line("RMSE, pixels", to_text(scores.overall.rmse, 3));
  if (scores.honesty) {
    const Honesty& honesty = *scores.honesty;
    text += line("expected over real error",
                 fmt::format("{}; offset-free {}", to_text({honesty.expected_over_real}, 2),
                             to_text({honesty.expected_over_offset_free}, 2)));
    text += line("least over most sure tenth",
                 fmt::format("{:.2f} times the real error", scores.honesty->top_over_bottom_tenth));
  }
  return text;
}

Json json_of(const Estimate& estimate) {
  if (std::isnan(estimate.value)) return nullptr;
  return {{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
}

Json json_of(const Accuracy& accuracy) {
  return {{"error_percent", json_of(accuracy.error)},
          {"offset_free_error_percent", json_of(accuracy.offset_free_error)},
          {"rmse", json_of(accuracy.rmse)}};
}

Json json_of(const SetResult& result) {
  const Scores& scores = result.scores;
  Json json = {{"model", result.contender},      {"set", result.set},
               {"start", name_of(result.start)}, {"faces", scores.faces},
               {"left_out", result.left_out},    {"in_rmse_alone", scores.faces_without_unit}};
  json["eye_distance_estimated"] = scores.faces_with_implied_unit;
  if (result.start == Start::kSearch) json["found_percent"] = json_of(scores.found_percent);
  json.update(json_of(scores.overall));
  json["above_10_percent"] = json_of(scores.above_10_percent);
  if (scores.honesty) {
    json["expected_over_real"] = scores.honesty->expected_over_real;
    json["expected_over_offset_free"] = scores.honesty->expected_over_offset_free;
    json["top_over_bottom_tenth"] = scores.honesty->top_over_bottom_tenth;
  }
  for (int k = 0; k < kKeypointCount; ++k) {
    json["keypoints"][std::string(kKeypointNames[k])] = json_of(scores.keypoints[k]);
  }
  if (is_measured(scores.landmarks)) json["landmarks"] = json_of(scores.landmarks);
  if (is_measured(scores.pupils)) json["pupils"] = json_of(scores.pupils);
  for (int point = 0; point < kPointCount; ++point) {
    const auto [x, y] = scores.offsets[point];
    if (!std::isnan(x)) json["offsets"][name_of_point(point)] = {x, y};
  }
  return json;
}

}  // namespace

std::string to_table(const Evaluation& evaluation, bool per_keypoint) {
  std::string text;
  for (const SetResult& result : evaluation.sets) {
    text += summary(result) + (per_keypoint ? keypoint_table(result.scores) : "") + "\n";
  }
  for (const NoFaceResult& result : evaluation.no_face) {
    text += fmt::format("{} on {}: a false face in {} of {} images\n", result.contender,
                        result.folder, result.with_false_face.size(), result.images);
    for (const std::string& name : result.with_false_face) text += fmt::format("  {}\n", name);
    text += "\n";
  }
  for (const Figure& figure : evaluation.checks) {
    text += fmt::format("{:<32}{:>8.{}f}  {}\n", figure.name, figure.value, figure.decimals,
                        figure.detail);
  }
  if (evaluation.sets.empty()) return text;
  if (!evaluation.checks.empty()) text += "\n";
  return text + "Error is in percent of the outer eye distance. Brackets hold 95% intervals.\n";
}

std::string to_json(const Evaluation& evaluation) {
  Json json = {{"sets", Json::array()}, {"no_face", Json::array()}};
  for (const SetResult& result : evaluation.sets) json["sets"].push_back(json_of(result));
  for (const NoFaceResult& result : evaluation.no_face) {
    json["no_face"].push_back({{"model", result.contender},
                               {"folder", result.folder},
                               {"images", result.images},
                               {"with_false_face", result.with_false_face}});
  }
  for (const Figure& figure : evaluation.checks) json["checks"][figure.name] = figure.value;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace freckle::train
