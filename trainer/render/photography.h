// The steps between stored pictures and linear light: backdrops going in, and developing coming
// out.
#pragma once

#include <opencv2/core/mat.hpp>

#include "trainer/data/face_set.h"
#include "trainer/maths/random.h"

namespace freckle::train {

// Shares the image's pixels, which must only be read.
cv::Mat1b as_mat(const GreyImage& image);

std::shared_ptr<const GreyImage> share_image(const cv::Mat1b& image);

// A square from any of the pictures, of any size, scaled to `side`.
cv::Mat1b random_crop(const FaceSet& pictures, int side, Random& random);

// In linear light: one of `scenes`, a made-up one, or a plain ground.
cv::Mat1f make_backdrop(const FaceSet& scenes, int side, bool is_bright, Random& random);

// Reduces linear light to `side` pixels, and gives it a camera's flare, tone curve and sharpness.
cv::Mat1b develop(const cv::Mat1f& light, int side, Random& random);

}  // namespace freckle::train
