#include "app/outputs/overlay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freckle/head_pose.h"

namespace freckle::app {
namespace {

// The subject's left is green and their right red, as in the paper.
constexpr Colour kLeft{50, 230, 80};
constexpr Colour kRight{255, 55, 55};
constexpr Colour kMiddle{255, 215, 50};
constexpr Colour kAccent{70, 190, 255};
constexpr Colour kWhite{255, 255, 255};
constexpr Colour kShade{0, 0, 0, 0.6F};

constexpr std::size_t kGraphFrames = 150;

constexpr std::array<std::array<Keypoint, 2>, 10> kOutline = {{
    {kLeftEyebrowInnerEnd, kLeftEyebrowOuterEnd},
    {kRightEyebrowInnerEnd, kRightEyebrowOuterEnd},
    {kLeftEyeInnerCorner, kLeftEyeCenter},
    {kLeftEyeCenter, kLeftEyeOuterCorner},
    {kRightEyeInnerCorner, kRightEyeCenter},
    {kRightEyeCenter, kRightEyeOuterCorner},
    {kMouthLeftCorner, kMouthCenterTopLip},
    {kMouthCenterTopLip, kMouthRightCorner},
    {kMouthRightCorner, kMouthCenterBottomLip},
    {kMouthCenterBottomLip, kMouthLeftCorner},
}};

Colour colour_of(int keypoint) {
  if (kMirroredKeypoint[keypoint] == keypoint) return kMiddle;
  return kKeypointNames[keypoint].find("left") != std::string_view::npos ? kLeft : kRight;
}

// Text and the graph keep their share of the frame, whatever its resolution.
float unit_of(const Result& result) {
  return std::max(0.7F, static_cast<float>(std::max(result.width, result.height)) / 640);
}

Patch shade(Point top_left, Point size) {
  return {{top_left, top_left + Point{size.x, 0}, top_left + size, top_left + Point{0, size.y}},
          kShade};
}

class FaceSketch {
 public:
  FaceSketch(const Face& face, const Result& result, bool mirrored)
      : face_(face), points_(face.keypoints), flip_(mirrored ? -1 : 1), unit_(unit_of(result)) {
    if (mirrored) {
      for (Point& point : points_) point.x = static_cast<float>(result.width - 1) - point.x;
    }
    const Point eyes = 0.5F * (points_[kLeftEyeCenter] + points_[kRightEyeCenter]);
    const Point up = eyes - 0.5F * (points_[kMouthLeftCorner] + points_[kMouthRightCorner]);
    size_ = std::max(outer_eye_distance(points_), 1.2F * length(up));
    forehead_ = eyes + 0.7F * up;
    radius_ = std::max(1.8F, 0.026F * size_);
  }

  void add_keypoints(Overlay& overlay) const {
    for (const auto [a, b] : kOutline) {
      const float opacity = 0.55F * std::min(certainty(a), certainty(b));
      overlay.strokes.push_back({{points_[a], points_[b]}, radius_ / 3, kWhite.faded(opacity)});
    }
    for (int k = 0; k < kKeypointCount; ++k) {
      overlay.dots.push_back({points_[k], 1.35F * radius_, kShade.faded(certainty(k))});
      overlay.dots.push_back({points_[k], radius_, colour_of(k).faded(certainty(k))});
    }
  }

  // They stand on the forehead, where they hide no keypoint. The blue one is where the face points.
  void add_pose_axes(Overlay& overlay) const {
    if (!face_.pose) return;
    const auto add_axis = [&](Vector3 axis, Colour colour) {
      const Point tip = forehead_ + size_ * Point{flip_ * axis.x, axis.y};
      overlay.strokes.push_back({{forehead_, tip}, 0.8F * radius_, colour});
    };
    const Axes head = axes_of(*face_.pose);
    add_axis(0.35F * head.right, kLeft);
    add_axis(-0.35F * head.down, kMiddle);
    add_axis(-0.8F * head.back, kAccent);
  }

  void add_id(Overlay& overlay) const {
    const std::string text = std::to_string(face_.id);
    const float height = 10 * unit_;
    const Point box = height * Point{0.9F * static_cast<float>(text.size()) + 0.8F, 1.8F};
    const Point corner = centroid(points_) + Point{-box.x / 2, 1.05F * size_};
    overlay.patches.push_back(shade(corner, box));
    overlay.labels.push_back({text, corner + height * Point{0.42F, 1.4F}, height, kWhite});
  }

 private:
  // From 1, for a point as good as most, down to a trace.
  [[nodiscard]] float certainty(int keypoint) const {
    constexpr float kUsualError = 0.045F;  // Of the face's size.
    if (!face_.expected_error) return 1;
    const float ratio = kUsualError * size_ / (*face_.expected_error)[keypoint];
    return std::clamp(ratio * ratio, 0.2F, 1.0F);
  }

  const Face& face_;
  Shape points_;
  float flip_;
  float unit_;
  float size_;  // The outer eye distance, or what it would be if the head were not turned.
  float radius_;
  Point forehead_;
};

std::string duration_text(double microseconds) {
  return microseconds < 1000 ? fmt::format("{:.0f} us", microseconds)
                             : fmt::format("{:.1f} ms", microseconds / 1000);
}

}  // namespace

Overlay overlay_of(const Result& result, bool mirrored) {
  Overlay overlay;
  for (const Face& face : result.faces) {
    const FaceSketch sketch(face, result, mirrored);
    sketch.add_keypoints(overlay);
    sketch.add_pose_axes(overlay);
    sketch.add_id(overlay);
  }
  return overlay;
}

void add_caption(Overlay& overlay, const Result& result, const std::string& text) {
  const float unit = unit_of(result);
  const Point corner{-1, static_cast<float>(result.height) - 21 * unit};
  overlay.patches.push_back(shade(corner, {static_cast<float>(result.width + 1), 21 * unit}));
  overlay.labels.push_back({text, corner + unit * Point{9, 15}, 9 * unit, kWhite});
}

void LatencyGraph::record(const Result& result) {
  if (microseconds_.size() == kGraphFrames) microseconds_.pop_front();
  microseconds_.push_back(static_cast<float>(1e6 * result.track_seconds));
}

void LatencyGraph::add_to(Overlay& overlay, const Result& result) const {
  const float unit = unit_of(result);
  const auto at = [&](float x, float y) { return unit * Point{x, y}; };
  const float peak = std::max(1.0F, *std::ranges::max_element(microseconds_));

  std::vector<std::string> lines = {"this frame " + duration_text(microseconds_.back()),
                                    "peak " + duration_text(peak)};
  if (result.capture_to_result_seconds) {
    lines.push_back("since capture " + duration_text(1e6 * *result.capture_to_result_seconds));
  }
  float y = 10;
  for (const std::string& line : lines) {
    overlay.labels.push_back({line, at(16, y += 15), 9 * unit, kWhite});
  }

  const float floor = y + 38;
  Stroke graph{{}, unit, kAccent};
  float x = 16 + static_cast<float>(kGraphFrames - microseconds_.size());
  for (const float time : microseconds_) graph.points.push_back(at(x++, floor - 30 * time / peak));
  overlay.strokes.push_back({{at(16, floor), at(x - 1, floor)}, unit, kWhite.faded(0.3F)});
  overlay.strokes.push_back(std::move(graph));
  overlay.patches.push_back(shade(at(8, 8), at(x, floor)));
}

}  // namespace freckle::app
