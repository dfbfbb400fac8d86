#include "trainer/report/robustness.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "freckle/error.h"
#include "freckle/predictor.h"
#include "trainer/evaluation/scores.h"

namespace freckle::train {
namespace {

struct Disturbance {
  const char* title;
  const char* unit;
  double first;
  double step;
  int count;
  Placement (*apply)(const Placement& square, float amount);
};

Placement scale(const Placement& square, float size) { return square.scaled(1 / size); }

Placement shift(const Placement& square, float percent) {
  return {square.to_frame({-percent / 50, 0}), square.right, square.down};
}

Placement roll(const Placement& square, float degrees) {
  return Placement::square(square.centre, square.half_width(),
                           square.roll() - degrees * std::numbers::pi_v<float> / 180);
}

constexpr std::array kDisturbances = {
    Disturbance{"Scale", "size of the face, times the usual", 0.5, 0.1, 12, scale},
    Disturbance{"Shift", "sideways, % of the face's width", -30, 5, 13, shift},
    Disturbance{"Roll", "degrees, clockwise", -60, 10, 13, roll}};

Series sweep(const Model& model, const FaceSet& faces, const Disturbance& disturbance) {
  Predictor predictor(model);
  Series series{model.spec().name};
  for (int i = 0; i < disturbance.count; ++i) {
    const double amount = disturbance.first + i * disturbance.step;
    Tally errors;
    for (const LabelledFace& face : faces) {
      if (!has_error_unit(face.keypoints)) continue;
      const Placement square =
          disturbance.apply(model.spec().square_of(face.keypoints), static_cast<float>(amount));
      errors.add(
          error_percent(face.keypoints, predictor.predict(face.image->view(), square).keypoints));
    }
    if (errors.count == 0) throw Error("no face has both outer eye corners labelled");
    series.points.push_back({amount, errors.sum / errors.count});
  }
  return series;
}

}  // namespace

std::vector<Chart> robustness_charts(std::span<const Model> models, const FaceSet& faces) {
  std::vector<Chart> charts;
  for (const Disturbance& disturbance : kDisturbances) {
    Chart& chart = charts.emplace_back(
        Chart{disturbance.title, disturbance.unit, "error, % of the outer eye distance"});
    for (const Model& model : models) chart.series.push_back(sweep(model, faces, disturbance));
  }
  return charts;
}

}  // namespace freckle::train
