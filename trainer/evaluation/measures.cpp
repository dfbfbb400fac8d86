#include "trainer/evaluation/measures.h"

#include <algorithm>

#include "freckle/outputs.h"

namespace freckle::train {

float median_of(std::vector<float> values) {
  if (values.empty()) return kUnknown;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double area_under_curve(std::span<const float> positives, std::span<const float> negatives) {
  double wins = 0;
  for (const float positive : positives) {
    for (const float negative : negatives) {
      wins += positive == negative ? 0.5 : static_cast<double>(positive > negative);
    }
  }
  return wins / static_cast<double>(positives.size() * negatives.size());
}

Axes turn_between(const Axes& from, const Axes& to) {
  return {from.from_camera(to.right), from.from_camera(to.down), from.from_camera(to.back)};
}

double mean_angle_less_offset(std::span<const Axes> turns) {
  Vector3 right;
  Vector3 down;
  for (const Axes& turn : turns) {
    right = right + turn.right;
    down = down + turn.down;
  }
  const std::optional<Axes> offset = Axes::nearest(right, down);
  if (!offset) return kUnknown;
  double radians = 0;
  for (const Axes& turn : turns) {
    const Axes rest = turn_between(*offset, turn);
    const double trace = rest.right.x + rest.down.y + rest.back.z;
    radians += std::acos(std::clamp((trace - 1) / 2, -1.0, 1.0));
  }
  return radians / kRadiansPerDegree / static_cast<double>(turns.size());
}

std::vector<FrameRun> runs_of(const std::vector<bool>& frames) {
  std::vector<FrameRun> runs;
  for (int frame = 0; frame < std::ssize(frames); ++frame) {
    if (!frames[frame]) continue;
    if (frame == 0 || !frames[frame - 1]) runs.push_back({frame});
    runs.back().last = frame;
  }
  return runs;
}

void EventCounts::add(std::span<const FrameRun> calls, std::vector<FrameRun> truth) {
  called += static_cast<int>(calls.size());
  real += static_cast<int>(truth.size());
  for (const FrameRun call : calls) {
    const auto match = std::ranges::find_if(truth, [&](FrameRun event) {
      return event.first <= call.last && call.first <= event.last;
    });
    if (match == truth.end()) continue;
    truth.erase(match);
    ++matched;
  }
}

}  // namespace freckle::train
