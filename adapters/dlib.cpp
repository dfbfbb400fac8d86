// Both of dlib's adapters share this file, because its headers take long to compile.
#include "adapters/dlib_finder.h"
#include "adapters/dlib_landmarks.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>
#include <dlib/image_transforms/interpolation.h>
#include <opencv2/imgproc.hpp>

#include "adapters/opencv_image.h"
#include "freckle/landmarks.h"

namespace freckle::adapters {
namespace {

// Not dlib::cv_image, whose header needs one that OpenCV 5 no longer has.
auto dlib_view(const cv::Mat& luma) {
  return dlib::sub_image(luma.ptr<std::uint8_t>(), luma.rows, luma.cols, luma.step1());
}

// The face's square within dlib's box, whose edges are at -1 and 1. These are medians over 630 of
// 300-W's training faces, of the square that fits Kaggle's mean shape to their labels.
constexpr CropPoint kSquareCentre{0, -0.164F};
constexpr float kSquareScale = 1.186F;

cv::Mat luma_of(const ImageView& image) {
  check_image(image);
  const auto converted = [&](cv::ColorConversionCodes code) {
    cv::Mat luma;
    cv::cvtColor(mat_of(image), luma, code);
    return luma;
  };
  switch (image.format) {
    case PixelFormat::kBgr:
    case PixelFormat::kBgra:
      return converted(cv::COLOR_BGR2GRAY);
    case PixelFormat::kRgb:
    case PixelFormat::kRgba:
      return converted(cv::COLOR_RGB2GRAY);
    case PixelFormat::kYuyv:
      return converted(cv::COLOR_YUV2GRAY_YUYV);
    default:
      return mat_of(image);
  }
}

class DlibFinder : public Finder {
 public:
  void find(const ImageView& image, const Search& search,
            std::vector<Proposal>& proposals) override {
    proposals.clear();
    const float zoom = std::min(2.0F, kDlibNativeFaceWidth / search.min_face_width);
    if (search.is_turned || zoom * std::min(image.width, image.height) < 1) return;

    cv::Mat zoomed;
    cv::resize(luma_of(image), zoomed, {}, zoom, zoom,
               zoom < 1 ? cv::INTER_AREA : cv::INTER_LINEAR);
    std::vector<dlib::rect_detection> detections;
    detector_(dlib_view(zoomed), detections);
    for (const dlib::rect_detection& detection : detections) {
      // The confidence is a margin above the classifier's threshold.
      const auto score = static_cast<float>(1 / (1 + std::exp(-detection.detection_confidence)));
      proposals.push_back({square_in(detection.rect, zoom), score});
    }
  }

 private:
  static Placement square_in(const dlib::rectangle& zoomed_box, float zoom) {
    const auto middle = [&](long low, long high) { return (low + high + 1) / (2 * zoom) - 0.5F; };
    const Placement box = Placement::square({middle(zoomed_box.left(), zoomed_box.right()),
                                             middle(zoomed_box.top(), zoomed_box.bottom())},
                                            zoomed_box.width() / (2 * zoom));
    return Placement::square(box.to_frame(kSquareCentre), kSquareScale * box.half_width());
  }

  dlib::frontal_face_detector detector_ = dlib::get_frontal_face_detector();
};

}  // namespace

std::unique_ptr<Finder> make_dlib_finder() { return std::make_unique<DlibFinder>(); }

struct DlibLandmarks::State {
  dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  dlib::shape_predictor predictor;
};

DlibLandmarks::DlibLandmarks(const std::filesystem::path& model)
    : state_(std::make_unique<State>()) {
  try {
    dlib::deserialize(model.string()) >> state_->predictor;
  } catch (const dlib::serialization_error&) {
    // It is reported below, like a predictor of other points.
  }
  if (state_->predictor.num_parts() != kLandmarkCount) {
    throw Error(model.string() + ": not dlib's 68-point shape predictor; install libdlib-data");
  }
}

DlibLandmarks::~DlibLandmarks() = default;

std::vector<DlibBox> DlibLandmarks::detect(const ImageView& image) {
  const cv::Mat luma = luma_of(image);
  std::vector<dlib::rect_detection> detections;
  state_->detector(dlib_view(luma), detections);
  std::vector<DlibBox> boxes(detections.size());
  std::ranges::transform(detections, boxes.begin(), [](const dlib::rect_detection& found) {
    return DlibBox{found.rect.left(), found.rect.top(), found.rect.right(), found.rect.bottom()};
  });
  return boxes;
}

Shape DlibLandmarks::predict(const ImageView& image, const DlibBox& box) const {
  const cv::Mat luma = luma_of(image);
  const dlib::full_object_detection face =
      state_->predictor(dlib_view(luma), dlib::rectangle(box.left, box.top, box.right, box.bottom));
  std::array<Point, kLandmarkCount> points;
  for (int i = 0; i < kLandmarkCount; ++i) {
    points[i] = {static_cast<float>(face.part(i).x()), static_cast<float>(face.part(i).y())};
  }
  return keypoints_from_landmarks(points);
}

}  // namespace freckle::adapters
