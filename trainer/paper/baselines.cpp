#include "trainer/paper/baselines.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "adapters/opencv_image.h"

namespace freckle::train {
namespace {

constexpr int kPatchSide = 21;

// `training` is fully labelled.
Shape mean_positions(const FaceSet& training) {
  Shape mean{};
  for (const LabelledFace& face : training) {
    for (int k = 0; k < kKeypointCount; ++k)
      mean[k] += (1.0F / training.size()) * face.keypoints[k];
  }
  return mean;
}

cv::Mat patch_at(const GreyImage& image, Point centre, int side) {
  cv::Mat patch;
  cv::getRectSubPix(adapters::mat_of(image.view()), {side, side}, {centre.x, centre.y}, patch,
                    CV_32F);
  return patch;
}

// Correlation ignores scale, so a sum serves as the mean.
cv::Mat summed_patch(const FaceSet& training, int keypoint) {
  cv::Mat sum = cv::Mat::zeros(kPatchSide, kPatchSide, CV_32F);
  for (const LabelledFace& face : training) {
    sum += patch_at(*face.image, face.keypoints[keypoint], kPatchSide);
  }
  return sum;
}

Point best_correlation(const GreyImage& image, const cv::Mat& patch, Point near, int reach) {
  cv::Mat correlation;
  cv::matchTemplate(patch_at(image, near, kPatchSide + 2 * reach), patch, correlation,
                    cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(correlation, nullptr, nullptr, nullptr, &best);
  return near + Point{static_cast<float>(best.x - reach), static_cast<float>(best.y - reach)};
}

}  // namespace

std::vector<Outcome> mean_shape_baseline(const FaceSet& training, const FaceSet& test) {
  const Face guess{.keypoints = mean_positions(training)};
  std::vector<Outcome> outcomes;
  for (const LabelledFace& face : test) outcomes.push_back({face, guess});
  return outcomes;
}

std::vector<Outcome> patch_search_baseline(const FaceSet& training, const FaceSet& test,
                                           int reach) {
  const Shape mean = mean_positions(training);
  PerKeypoint<cv::Mat> patches;
  for (int k = 0; k < kKeypointCount; ++k) patches[k] = summed_patch(training, k);

  std::vector<Outcome> outcomes;
  for (const LabelledFace& face : test) {
    Face found;
    for (int k = 0; k < kKeypointCount; ++k) {
      found.keypoints[k] = best_correlation(*face.image, patches[k], mean[k], reach);
    }
    outcomes.push_back({face, found});
  }
  return outcomes;
}

int best_patch_reach(const FaceSet& training, const FaceSet& validation) {
  std::vector<double> rmse;
  for (int reach = 1; reach <= 8; ++reach) {
    rmse.push_back(accuracy_of(patch_search_baseline(training, validation, reach)).rmse.value);
  }
  return 1 + static_cast<int>(std::ranges::min_element(rmse) - rmse.begin());
}

}  // namespace freckle::train
