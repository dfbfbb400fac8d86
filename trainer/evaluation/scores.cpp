#include "trainer/evaluation/scores.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace freckle::train {
namespace {

constexpr double kNotMeasured = std::numeric_limits<double>::quiet_NaN();

struct KeypointRange {
  int first = 0;
  int end = kKeypointCount;
};

double as_percent(float distance, const Shape& truth) {
  return 100.0 * distance / outer_eye_distance(truth);
}

Tally squared_errors(const Shape& truth, const Shape& predicted, KeypointRange range) {
  Tally tally;
  for (int k = range.first; k < range.end; ++k) {
    if (!is_labelled(truth[k])) continue;
    const Point miss = predicted[k] - truth[k];
    tally.add(miss.x * miss.x);
    tally.add(miss.y * miss.y);
  }
  return tally;
}

Tally normalised_errors(const Shape& truth, const Shape& predicted, KeypointRange range) {
  Tally tally;
  if (!has_error_unit(truth)) return tally;
  for (int k = range.first; k < range.end; ++k) {
    if (is_labelled(truth[k])) tally.add(as_percent(length(predicted[k] - truth[k]), truth));
  }
  return tally;
}

Accuracy accuracy_over(std::span<const Outcome> outcomes, KeypointRange range) {
  std::vector<Tally> squares;
  std::vector<Tally> errors;
  for (const auto& [truth, prediction] : outcomes) {
    if (!prediction) continue;
    squares.push_back(squared_errors(truth.keypoints, prediction->keypoints, range));
    errors.push_back(normalised_errors(truth.keypoints, prediction->keypoints, range));
  }
  const Estimate square = bootstrap_mean(squares);
  return {{std::sqrt(square.value), std::sqrt(square.low), std::sqrt(square.high)},
          bootstrap_mean(errors)};
}

struct PointError {
  double expected = 0;
  double real = 0;
};

double total(std::span<const PointError> points, double PointError::*field) {
  return std::accumulate(points.begin(), points.end(), 0.0,
                         [&](double sum, const PointError& point) { return sum + point.*field; });
}

std::optional<Honesty> honesty_of(std::span<const Outcome> outcomes) {
  std::vector<PointError> points;
  for (const auto& [face, prediction] : outcomes) {
    const Shape& truth = face.keypoints;
    if (!prediction || !prediction->expected_error || !has_error_unit(truth)) continue;
    for (int k = 0; k < kKeypointCount; ++k) {
      const PointError point{as_percent((*prediction->expected_error)[k], truth),
                             as_percent(length(prediction->keypoints[k] - truth[k]), truth)};
      if (std::isfinite(point.expected + point.real)) points.push_back(point);
    }
  }
  const std::size_t tenth = points.size() / 10;
  if (tenth == 0) return std::nullopt;
  std::ranges::sort(points, {}, &PointError::expected);
  const std::span<const PointError> all(points);
  return Honesty{
      total(all.last(tenth), &PointError::real) / total(all.first(tenth), &PointError::real),
      total(all, &PointError::expected) / total(all, &PointError::real)};
}

}  // namespace

Box bounding_box(const Shape& shape) {
  Point low = kUnlabelled;
  Point high = kUnlabelled;
  for (const Point point : shape) {  // fmin and fmax pass over NaN.
    low = {std::fmin(low.x, point.x), std::fmin(low.y, point.y)};
    high = {std::fmax(high.x, point.x), std::fmax(high.y, point.y)};
  }
  return {0.5F * (low + high), high - low};
}

bool has_error_unit(const Shape& truth) { return outer_eye_distance(truth) > 0; }

double error_percent(const Shape& truth, const Shape& predicted) {
  const Tally errors = normalised_errors(truth, predicted, {});
  return errors.count > 0 ? errors.sum / errors.count : kNotMeasured;
}

Accuracy accuracy_of(std::span<const Outcome> outcomes) { return accuracy_over(outcomes, {}); }

Scores scores_of(std::span<const Outcome> outcomes) {
  const auto vote = [](bool yes) { return Tally{yes ? 100.0 : 0.0, 1}; };
  std::vector<Tally> found;
  std::vector<Tally> poor;
  int without_unit = 0;
  for (const auto& [truth, prediction] : outcomes) {
    found.push_back(vote(prediction.has_value()));
    if (!has_error_unit(truth.keypoints)) {
      ++without_unit;
    } else if (prediction) {
      poor.push_back(vote(error_percent(truth.keypoints, prediction->keypoints) > 10));
    }
  }
  Scores scores{.faces = static_cast<int>(outcomes.size()),
                .faces_without_unit = without_unit,
                .found_percent = bootstrap_mean(found),
                .above_10_percent = bootstrap_mean(poor),
                .overall = accuracy_of(outcomes),
                .honesty = honesty_of(outcomes)};
  for (int k = 0; k < kKeypointCount; ++k) {
    scores.keypoints[k] = accuracy_over(outcomes, {k, k + 1});
  }
  return scores;
}

}  // namespace freckle::train
