// Video whose truth is known, made of photographs: a scene, with labelled faces pasted on it.
#pragma once

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>
#include <vector>

#include "adapters/opencv_image.h"
#include "freckle/tracker.h"
#include "tests/tracking/steadiness.h"
#include "trainer/data/face_set.h"

namespace freckle {

inline const cv::Size kMontageSize(640, 480);

inline const Model& shared_model() {
  static const Model kModel = Model::built_in();
  return kModel;
}

inline Placement square_of(const train::LabelledFace& face) {
  return shared_model().spec().square_of(face.keypoints);
}

// A photograph whose face's square is to lie at `square`.
struct Sitter {
  const train::LabelledFace* face;
  Placement square;

  [[nodiscard]] Point placed(Point point) const {
    return square.to_frame(square_of(*face).to_crop(point));
  }

  // The one of `faces` that lies on this one, the right way up, if any.
  [[nodiscard]] const Face* among(std::span<const Face> faces) const {
    Shape labels = face->keypoints;
    for (Point& label : labels) label = placed(label);
    const auto found = std::ranges::find_if(faces, [&](const Face& other) {
      return normalised_distance(other.keypoints, labels) < 0.3F;
    });
    return found == faces.end() ? nullptr : &*found;
  }

  // The whole frame comes from the photograph, whose edges are repeated.
  [[nodiscard]] cv::Mat alone() const {
    const Point origin = placed({0, 0});
    const Point x = placed({1, 0}) - origin;
    const Point y = placed({0, 1}) - origin;
    cv::Mat photograph = adapters::mat_of(face->image->view()).clone();
    if (length(x) < 1) cv::GaussianBlur(photograph, photograph, {}, 0.4 / length(x));
    cv::Mat frame;
    cv::warpAffine(photograph, frame, cv::Matx23f(x.x, y.x, origin.x, x.y, y.y, origin.y),
                   kMontageSize, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return frame;
  }

  // The head and a little of what lies round it.
  [[nodiscard]] cv::Mat mask(float half_widths = 1.7F) const {
    cv::Mat mask = cv::Mat::zeros(kMontageSize, CV_8U);
    cv::circle(mask, cv::Point2f(square.centre.x, square.centre.y),
               static_cast<int>(half_widths * square.half_width()), 255, cv::FILLED);
    return mask;
  }
};

// Enlarged to fill a frame with `spare` pixels to pan over.
inline cv::Mat backdrop(const train::LabelledFace& scene, int spare = 0) {
  const cv::Mat picture = adapters::mat_of(scene.image->view());
  const cv::Size size = kMontageSize + cv::Size(spare, 0);
  const double scale = std::max(1.0 * size.width / picture.cols, 1.0 * size.height / picture.rows);
  cv::Mat large;
  cv::resize(picture, large, {}, 1.01 * scale, 1.01 * scale, cv::INTER_CUBIC);
  return large(cv::Rect({}, size));
}

// Shows a new tracker frames at 30 a second, with a sensor's noise.
class Screening {
 public:
  std::span<const Face> show(const cv::Mat& picture) {
    const cv::Point corner(random_.uniform(0, kSpare), random_.uniform(0, kSpare));
    // The difference of two pictures of noise, since OpenCV is slow to add one that has a sign.
    cv::add(picture, noise()(cv::Rect(corner, kMontageSize)), frame_);
    cv::subtract(frame_, noise()(cv::Rect({corner.y, kSpare}, kMontageSize)), frame_);
    return tracker_.track(frame(), time_ += 1.0 / 30);
  }

  [[nodiscard]] ImageView frame() const { return adapters::view_of(frame_); }

 private:
  static constexpr int kSpare = 64;

  static const cv::Mat& noise() {
    static const cv::Mat field = [] {
      cv::Mat values(kMontageSize + cv::Size(kSpare, kSpare), CV_8U);
      cv::RNG(1).fill(values, cv::RNG::UNIFORM, 0, 5);
      return values;
    }();
    return field;
  }

  Tracker tracker_{shared_model()};
  cv::RNG random_;
  cv::Mat frame_;
  double time_ = 0;
};

}  // namespace freckle
