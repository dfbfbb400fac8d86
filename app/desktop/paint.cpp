#include "app/desktop/paint.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "adapters/opencv_image.h"
#include "app/desktop/desktop.h"

namespace freckle::app {
namespace {

// OpenCV draws between pixels in fixed point. Whole pixels would make a steady face shake.
constexpr int kFractionBits = 4;
constexpr int kSteps = 1 << kFractionBits;

cv::Scalar bgr(Colour colour) { return cv::Scalar(colour.blue, colour.green, colour.red); }

// OpenCV has no translucent ink, so `draw` paints a copy of the area within `margin` of `points`,
// which is then blended in. It is given the points in the copy's fixed-point coordinates.
template <class Draw>
void blend(cv::Mat& canvas, const std::vector<Point>& points, float margin, Colour colour,
           Draw draw) {
  std::vector<cv::Point2f> places;
  cv::Rect tight;  // Not cv::boundingRect, which OpenCV 5 moved to another module.
  for (const Point point : points) {
    if (!(length(point) + margin < 2 * kMaxImageSide)) return;  // Beyond fixed point's range.
    places.emplace_back(point.x, point.y);
    tight |= cv::Rect(cvFloor(point.x), cvFloor(point.y), 1, 1);
  }
  const cv::Point border(cvCeil(margin) + 2, cvCeil(margin) + 2);
  const cv::Rect area =
      cv::Rect(tight.tl() - border, tight.br() + border) & cv::Rect({}, canvas.size());
  if (area.empty()) return;

  std::vector<cv::Point> fixed(places.size());
  std::ranges::transform(places, fixed.begin(), [&](cv::Point2f place) {
    return cv::Point(kSteps * (place - cv::Point2f(area.tl())));
  });
  cv::Mat under = canvas(area);
  cv::Mat over = under.clone();
  draw(over, fixed);
  cv::addWeighted(over, colour.opacity, under, 1 - colour.opacity, 0, under);
}

void paint_one(const Patch& patch, cv::Mat& canvas) {
  blend(canvas, patch.corners, 0, patch.colour, [&](cv::Mat& image, const auto& points) {
    cv::fillConvexPoly(image, points, bgr(patch.colour), cv::LINE_8, kFractionBits);
  });
}

void paint_one(const Stroke& stroke, cv::Mat& canvas) {
  blend(canvas, stroke.points, stroke.width, stroke.colour,
        [&](cv::Mat& image, const auto& points) {
          cv::polylines(image, points, false, bgr(stroke.colour),
                        std::max(1, cvFloor(stroke.width)), cv::LINE_AA, kFractionBits);
        });
}

// cv::circle would make a small one a diamond.
void paint_one(const Dot& dot, cv::Mat& canvas) {
  constexpr int kCorners = 16;
  std::vector<Point> rim(kCorners);
  for (int i = 0; i < kCorners; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * i / kCorners;
    // The smooth edge adds half a pixel.
    rim[i] = dot.centre + (dot.radius - 0.5F) * Point{std::cos(angle), std::sin(angle)};
  }
  blend(canvas, rim, 0, dot.colour, [&](cv::Mat& image, const auto& points) {
    cv::fillConvexPoly(image, points, bgr(dot.colour), cv::LINE_AA, kFractionBits);
  });
}

void paint_one(const Label& label, cv::Mat& canvas) {
  constexpr double kCapitalHeight = 21;  // Of the font, at scale 1.
  cv::putText(canvas, label.text, cv::Point2f(label.start.x, label.start.y),
              cv::FONT_HERSHEY_SIMPLEX, label.height / kCapitalHeight, bgr(label.colour),
              std::max(1, cvFloor(label.height / 9)), cv::LINE_AA);
}

}  // namespace

void paint(const Overlay& overlay, cv::Mat& canvas) {
  for (const Patch& patch : overlay.patches) paint_one(patch, canvas);
  for (const Stroke& stroke : overlay.strokes) paint_one(stroke, canvas);
  for (const Dot& dot : overlay.dots) paint_one(dot, canvas);
  for (const Label& label : overlay.labels) paint_one(label, canvas);
}

void paint_frame(const Result& result, bool mirrored, cv::Mat& canvas) {
  adapters::mat_of(result.colour()).copyTo(canvas);
  if (mirrored) cv::flip(canvas, canvas, 1);
  paint(overlay_of(result, mirrored), canvas);
}

void draw_unseen(const Result& result) {
  cv::Mat canvas;
  paint_frame(result, false, canvas);
}

void require_desktop(const std::string& /*what*/) {}

}  // namespace freckle::app
