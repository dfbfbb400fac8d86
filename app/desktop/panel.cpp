#include "app/desktop/panel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "app/console/progress.h"

namespace freckle::app {
namespace {

constexpr std::size_t kGraphFrames = 150;
constexpr float kMargin = 12;
constexpr float kRight = Panel::kWidth - kMargin;
constexpr float kRow = 14;
constexpr float kKeysTop = Panel::kHeight - 5.7F * kRow;
constexpr Colour kDim{170, 170, 170};

// Lays rows out from the top down, in the panel's own pixels.
class Rows {
 public:
  Rows(float left, float scale) : left_(left), scale_(scale) {}

  void skip_to(float y) { y_ = y; }
  void gap() { y_ += kRow / 2; }
  [[nodiscard]] float y() const { return y_; }

  void text(std::string words, Colour colour = kWhite, float indent = 0, float row = kRow) {
    y_ += row;
    overlay_.labels.push_back(
        {std::move(words), at(kMargin + indent, y_), 0.6F * row * scale_, colour});
  }

  void legend(Colour colour, const char* meaning) {
    text(meaning, kDim, kRow);
    overlay_.dots.push_back({at(kMargin + 4, y_ - 4), 4 * scale_, colour});
  }

  void bar(std::string_view name, float value, float row) {
    constexpr float kStart = 130;
    text(std::string(name), kWhite, 0, row);
    const auto add = [&](float share, Colour colour) {
      const Point size{share * (kRight - kStart), 0.6F * row};
      overlay_.patches.push_back(rectangle(at(kStart, y_ - size.y), scale_ * size, colour));
    };
    add(1, kWhite.faded(0.15F));
    add(value, kAccent);
  }

  void graph(const std::deque<float>& values, float peak) {
    constexpr float kTall = 24;
    constexpr float kStep = (kRight - kMargin) / kGraphFrames;
    y_ += kTall + 6;
    overlay_.strokes.push_back({{at(kMargin, y_), at(kRight, y_)}, scale_, kWhite.faded(0.3F)});
    Stroke& curve = overlay_.strokes.emplace_back(Stroke{{}, scale_, kAccent});
    float x = kRight - kStep * static_cast<float>(values.size());
    for (const float value : values) {
      x += kStep;
      curve.points.push_back(at(x, y_ - kTall * value / peak));
    }
  }

  Overlay take() { return std::move(overlay_); }

 private:
  [[nodiscard]] Point at(float x, float y) const { return {left_ + scale_ * x, scale_ * y}; }

  float left_;
  float scale_;
  float y_ = 4;
  Overlay overlay_;
};

std::string duration_text(double microseconds) {
  return microseconds < 1000 ? fmt::format("{:.0f} us", microseconds)
                             : fmt::format("{:.1f} ms", microseconds / 1000);
}

void add_latency(Rows& rows, const std::deque<float>& microseconds, const Result& result) {
  const float peak = std::max(1.0F, *std::ranges::max_element(microseconds));
  const double mean = std::accumulate(microseconds.begin(), microseconds.end(), 0.0) /
                      static_cast<double>(microseconds.size());
  rows.text("mean " + duration_text(mean) + " a frame");
  rows.text("peak " + duration_text(peak));
  if (result.capture_to_result_seconds) {
    rows.text("since capture " + duration_text(1e6 * *result.capture_to_result_seconds));
  }
  rows.graph(microseconds, peak);
}

void add_legend(Rows& rows, bool all_points) {
  rows.legend(kLeftColour, "the subject's left");
  rows.legend(kRightColour, "the subject's right");
  rows.legend(kMiddleColour, "the middle");
  rows.legend(kMiddleColour.faded(0.3F), "fainter is less sure");
  rows.legend(kAccent, "where the face points");
  if (all_points) rows.legend(kGazeColour, "pupils and gaze");
}

void add_details(Rows& rows, const Face& face) {
  if (face.pose) {
    rows.text(fmt::format("yaw {}, pitch {}, roll {}", std::lround(face.pose->yaw),
                          std::lround(face.pose->pitch), std::lround(face.pose->roll)));
  }
  if (face.gaze) {
    rows.text(fmt::format("gaze: yaw {}, pitch {}", std::lround(face.gaze->yaw),
                          std::lround(face.gaze->pitch)));
  }
  if (!face.expression) return;
  const auto is_given = [](float value) { return !std::isnan(value); };
  const auto count = static_cast<float>(std::ranges::count_if(*face.expression, is_given));
  const float row = std::min(kRow, (kKeysTop - kRow / 2 - rows.y()) / count);
  for (int i = 0; i < kBlendshapeCount; ++i) {
    const float value = (*face.expression)[i];
    if (is_given(value)) rows.bar(kBlendshapeNames[i], value, row);
  }
}

void add_keys(Rows& rows, const Controls& controls) {
  rows.text(controls.all_points ? "a: only the 15 keypoints" : "a: all points, expression", kDim);
  rows.text(controls.smooth ? "s: turn smoothing off" : "s: turn smoothing on", kDim);
  rows.text("c: centre the pose here", kDim);
  rows.text(controls.paused ? "space: resume" : "space: pause", kDim);
  rows.text("p: snapshot    q: quit", kDim);
}

}  // namespace

void Panel::record(const Result& result) {
  if (microseconds_.size() == kGraphFrames) microseconds_.pop_front();
  microseconds_.push_back(static_cast<float>(1e6 * result.track_seconds));
}

Overlay Panel::overlay(const Result& result, const Controls& controls, const std::string& news,
                       float left, float scale) const {
  Rows rows(left, scale);
  rows.text(news.empty() ? counted(result.faces.size(), "face") : news);
  add_latency(rows, microseconds_, result);
  rows.gap();
  add_legend(rows, controls.all_points);
  rows.gap();
  if (controls.all_points && !result.faces.empty()) add_details(rows, largest_of(result.faces));
  rows.skip_to(kKeysTop);
  add_keys(rows, controls);
  return rows.take();
}

}  // namespace freckle::app
