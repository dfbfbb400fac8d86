#include "app/desktop/overlay.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/outputs/skeleton.h"
#include "freckle/head_pose.h"

namespace freckle::app {
namespace {

constexpr Colour kShade{0, 0, 0, 0.6F};

Colour colour_of(int keypoint) {
  if (kMirroredKeypoint[keypoint] == keypoint) return kMiddleColour;
  const bool is_left = kKeypointNames[keypoint].find("left") != std::string_view::npos;
  return is_left ? kLeftColour : kRightColour;
}

// Adds one face to an overlay.
class FaceSketch {
 public:
  FaceSketch(const Face& face, const Result& result, bool mirrored, Overlay& overlay)
      : face_(face),
        overlay_(overlay),
        frame_{static_cast<float>(result.width), static_cast<float>(result.height)},
        mirrored_(mirrored),
        all_points_(result.all_points) {
    const Shape& points = face.keypoints;
    const Point eyes = 0.5F * (points[kLeftEyeCenter] + points[kRightEyeCenter]);
    const Point up = eyes - 0.5F * (points[kMouthLeftCorner] + points[kMouthRightCorner]);
    size_ = std::max(outer_eye_distance(points), 1.2F * length(up));
    forehead_ = eyes + 0.7F * up;
    radius_ = std::max(1.8F, (all_points_ ? 0.018F : 0.026F) * size_);
  }

  void add() {
    add_points();
    if (all_points_) {
      add_box();
      add_eyes();
    }
    add_pose_axes();
    add_id();
  }

 private:
  [[nodiscard]] Point shown(Point point) const {
    return {mirrored_ ? frame_.x - 1 - point.x : point.x, point.y};
  }

  void add_dot(Point centre, float radius, Colour colour) {
    overlay_.dots.push_back({shown(centre), radius, colour});
  }

  void add_stroke(std::vector<Point> points, float width, Colour colour) {
    for (Point& point : points) point = shown(point);
    overlay_.strokes.push_back({std::move(points), width, colour});
  }

  // `direction` is in the camera's axes, and in units of the face's size.
  void add_ray(Point start, Vector3 direction, Colour colour) {
    add_stroke({start, start + size_ * Point{direction.x, direction.y}}, 0.8F * radius_, colour);
  }

  void add_points() {
    const std::span<const Point> points = points_of(face_, all_points_);
    const bool are_landmarks = points.size() == kLandmarkCount;
    for (const auto& [a, b] : lines_between(points.size())) {
      const float sureness = are_landmarks ? 1 : std::min(certainty(a), certainty(b));
      add_stroke({points[a], points[b]}, radius_ / 3, kWhite.faded(0.55F * sureness));
    }
    if (are_landmarks) {
      for (const Point point : points) add_dot(point, 0.7F * radius_, kWhite);
    }
    for (int k = 0; k < kKeypointCount; ++k) {
      add_dot(face_.keypoints[k], 1.35F * radius_, kShade.faded(certainty(k)));
      add_dot(face_.keypoints[k], radius_, colour_of(k).faded(certainty(k)));
    }
  }

  void add_box() {
    const Box& box = face_.box;
    std::vector<Point> corners = rectangle({box.x, box.y}, {box.width, box.height}, {}).corners;
    corners.push_back(corners.front());
    add_stroke(std::move(corners), radius_ / 3, kWhite.faded(0.55F));
  }

  void add_eyes() {
    if (!face_.pupils) return;
    const auto add_eye = [&](Point pupil, Blendshape blink) {
      if (face_.expression && (*face_.expression)[blink] > 0.5F) return;  // It is shut.
      add_dot(pupil, radius_, kGazeColour);
      if (!face_.gaze || !face_.pose) return;
      const Axes eye = axes_of({.yaw = face_.gaze->yaw, .pitch = face_.gaze->pitch});
      add_ray(pupil, -0.6F * axes_of(*face_.pose).to_camera(eye.back), kGazeColour);
    };
    add_eye(face_.pupils->left, kEyeBlinkLeft);
    add_eye(face_.pupils->right, kEyeBlinkRight);
  }

  // They stand on the forehead, where they hide no keypoint. The blue one is where the face points.
  void add_pose_axes() {
    if (!face_.pose) return;
    const Axes head = axes_of(*face_.pose);
    add_ray(forehead_, 0.35F * head.right, kLeftColour);
    add_ray(forehead_, -0.35F * head.down, kMiddleColour);
    add_ray(forehead_, -0.8F * head.back, kAccent);
  }

  // Under the chin, or as near to it as the picture reaches.
  void add_id() {
    const std::string text = std::to_string(face_.id);
    // Text keeps its share of the frame, whatever its resolution.
    const float height = std::max(7.0F, std::max(frame_.x, frame_.y) / 64);
    const Point size = height * Point{0.9F * static_cast<float>(text.size()) + 0.8F, 1.8F};
    const Box& box = face_.box;
    Point corner = shown({box.x + box.width / 2, box.y + box.height}) + Point{-size.x / 2, radius_};
    corner = {std::max(0.0F, std::min(corner.x, frame_.x - 1 - size.x)),
              std::max(0.0F, std::min(corner.y, frame_.y - 1 - size.y))};
    overlay_.patches.push_back(rectangle(corner, size, kShade));
    overlay_.labels.push_back({text, corner + height * Point{0.42F, 1.4F}, height, kWhite});
  }

  // From 1, for a point as good as most, down to a trace.
  [[nodiscard]] float certainty(int keypoint) const {
    constexpr float kUsualError = 0.045F;  // Of the face's size.
    if (!face_.expected_error) return 1;
    const float ratio = kUsualError * size_ / (*face_.expected_error)[keypoint];
    return std::clamp(ratio * ratio, 0.2F, 1.0F);
  }

  const Face& face_;
  Overlay& overlay_;
  Point frame_;  // Its width and height.
  bool mirrored_;
  bool all_points_;
  float size_;  // The outer eye distance, or what it would be if the head were not turned.
  float radius_;
  Point forehead_;
};

}  // namespace

Patch rectangle(Point top_left, Point size, Colour colour) {
  return {{top_left, top_left + Point{size.x, 0}, top_left + size, top_left + Point{0, size.y}},
          colour};
}

Overlay overlay_of(const Result& result, bool mirrored) {
  Overlay overlay;
  for (const Face& face : result.faces) FaceSketch(face, result, mirrored, overlay).add();
  return overlay;
}

}  // namespace freckle::app
