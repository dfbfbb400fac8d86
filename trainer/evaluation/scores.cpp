#include "trainer/evaluation/scores.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "trainer/evaluation/measures.h"

namespace freckle::train {
namespace {

struct PointRange {
  int first = 0;
  int end = kKeypointCount;
};

// One face's steps from prediction to label, in pixels. NaN where either is missing.
struct Misses {
  AllPoints plain = kNoPoints;
  AllPoints offset_free = kNoPoints;
  float unit = kUnknown;
  std::optional<PerKeypoint<float>> expected;
  Placement square;
};

double as_percent(float distance, float unit) { return 100.0 * distance / unit; }

std::vector<Misses> misses_of(std::span<const Outcome> outcomes, const ModelSpec* model) {
  std::vector<Misses> faces;
  for (const auto& [truth, prediction] : outcomes) {
    if (!prediction) continue;
    Misses& face = faces.emplace_back(Misses{.expected = prediction->expected_error});
    std::ranges::transform(all_points(truth), all_points(*prediction), face.plain.begin(),
                           std::minus());
    face.unit = error_unit(truth.keypoints);
    if (std::isnan(face.unit) || model == nullptr) continue;
    face.square = model->square_of(truth.keypoints);
    face.square.centre = {};  // Misses are steps, not places.
  }
  return faces;
}

CropPoint take_offset_away(std::span<Misses> faces, int point) {
  std::vector<float> across;
  std::vector<float> down;
  for (const Misses& face : faces) {
    if (std::isnan(face.unit) || !is_labelled(face.plain[point])) continue;
    const CropPoint miss = face.square.to_crop(face.plain[point]);
    across.push_back(miss.x);
    down.push_back(miss.y);
  }
  const CropPoint offset{median_of(across), median_of(down)};
  if (std::ssize(across) < kLeastForInterval) return offset;  // It would take the error with it.
  for (Misses& face : faces) {
    face.offset_free[point] = face.plain[point] - face.square.to_frame(offset);
  }
  return offset;
}

Accuracy accuracy_over(std::span<const Misses> faces, PointRange range) {
  std::vector<Tally> squares(faces.size());
  std::vector<Tally> errors(faces.size());
  std::vector<Tally> offset_free(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Misses& face = faces[i];
    for (int point = range.first; point < range.end; ++point) {
      const Point miss = face.plain[point];
      if (!is_labelled(miss)) continue;
      squares[i].add(miss.x * miss.x);
      squares[i].add(miss.y * miss.y);
      if (std::isnan(face.unit)) continue;
      errors[i].add(as_percent(length(miss), face.unit));
      offset_free[i].add(as_percent(length(face.offset_free[point]), face.unit));
    }
  }
  const Estimate square = bootstrap_mean(squares);
  return {{std::sqrt(square.value), std::sqrt(square.low), std::sqrt(square.high)},
          bootstrap_mean(errors),
          bootstrap_mean(offset_free)};
}

struct PointError {
  double expected = 0;
  double real = 0;
  double offset_free = 0;
};

double total(std::span<const PointError> points, double PointError::*field) {
  return std::accumulate(points.begin(), points.end(), 0.0,
                         [&](double sum, const PointError& point) { return sum + point.*field; });
}

std::optional<Honesty> honesty_of(std::span<const Misses> faces) {
  std::vector<PointError> points;
  for (const Misses& face : faces) {
    if (!face.expected) continue;
    for (int k = 0; k < kKeypointCount; ++k) {
      const PointError point{as_percent((*face.expected)[k], face.unit),
                             as_percent(length(face.plain[k]), face.unit),
                             as_percent(length(face.offset_free[k]), face.unit)};
      if (std::isfinite(point.expected + point.real)) points.push_back(point);
    }
  }
  const std::size_t tenth = points.size() / 10;
  if (tenth == 0) return std::nullopt;
  std::ranges::sort(points, {}, &PointError::expected);
  const std::span<const PointError> all(points);
  const double expected = total(all, &PointError::expected);
  return Honesty{
      total(all.last(tenth), &PointError::real) / total(all.first(tenth), &PointError::real),
      expected / total(all, &PointError::real), expected / total(all, &PointError::offset_free)};
}

}  // namespace

Bounds bounding_box(const Shape& shape) {
  Point low = kUnlabelled;
  Point high = kUnlabelled;
  for (const Point point : shape) {  // fmin and fmax pass over NaN.
    low = {std::fmin(low.x, point.x), std::fmin(low.y, point.y)};
    high = {std::fmax(high.x, point.x), std::fmax(high.y, point.y)};
  }
  return {0.5F * (low + high), high - low};
}

float error_unit(const Shape& truth) {
  if (outer_eye_distance(truth) > 0) return outer_eye_distance(truth);
  const std::optional<Placement> square = rough_square(truth);
  return square ? kRoughEyeDistance * square->half_width() : kUnknown;
}

Tally errors_of(const Shape& truth, const Shape& predicted) {
  const float unit = error_unit(truth);
  Tally errors;
  for (int k = 0; k < kKeypointCount; ++k) {
    if (is_labelled(truth[k])) errors.add(as_percent(length(predicted[k] - truth[k]), unit));
  }
  return errors;
}

double error_percent(const Shape& truth, const Shape& predicted) {
  const Tally errors = errors_of(truth, predicted);
  return errors.count > 0 ? errors.sum / errors.count : kUnknown;
}

Accuracy accuracy_of(std::span<const Outcome> outcomes) {
  return accuracy_over(misses_of(outcomes, nullptr), {});
}

Scores scores_of(std::span<const Outcome> outcomes, const ModelSpec& model) {
  Scores scores{.faces = static_cast<int>(outcomes.size())};
  Tally found;
  Tally poor;
  for (const auto& [truth, prediction] : outcomes) {
    found.add(prediction.has_value());
    if (!has_error_unit(truth.keypoints)) {
      ++scores.faces_without_unit;
      continue;
    }
    if (!(outer_eye_distance(truth.keypoints) > 0)) ++scores.faces_with_implied_unit;
    if (prediction) poor.add(error_percent(truth.keypoints, prediction->keypoints) > 10);
  }
  scores.found_percent = percent_of(found);
  scores.above_10_percent = percent_of(poor);

  std::vector<Misses> faces = misses_of(outcomes, &model);
  for (int point = 0; point < kPointCount; ++point) {
    scores.offsets[point] = take_offset_away(faces, point);
  }
  scores.overall = accuracy_over(faces, {});
  for (int k = 0; k < kKeypointCount; ++k) scores.keypoints[k] = accuracy_over(faces, {k, k + 1});
  scores.landmarks = accuracy_over(faces, {kFirstLandmark, kFirstPupil});
  scores.pupils = accuracy_over(faces, {kFirstPupil, kPointCount});
  scores.honesty = honesty_of(faces);
  return scores;
}

}  // namespace freckle::train
