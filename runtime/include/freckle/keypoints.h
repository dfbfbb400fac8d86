// The 15 keypoints, with Kaggle's names and order. Left is the subject's left.
#pragma once

#include <array>
#include <string_view>

#include "freckle/geometry.h"

namespace freckle {

enum Keypoint : int {
  kLeftEyeCenter,
  kRightEyeCenter,
  kLeftEyeInnerCorner,
  kLeftEyeOuterCorner,
  kRightEyeInnerCorner,
  kRightEyeOuterCorner,
  kLeftEyebrowInnerEnd,
  kLeftEyebrowOuterEnd,
  kRightEyebrowInnerEnd,
  kRightEyebrowOuterEnd,
  kNoseTip,
  kMouthLeftCorner,
  kMouthRightCorner,
  kMouthCenterTopLip,
  kMouthCenterBottomLip,
};

inline constexpr int kKeypointCount = 15;

template <class T>
using PerKeypoint = std::array<T, kKeypointCount>;

inline constexpr PerKeypoint<std::string_view> kKeypointNames = {"left_eye_center",
                                                                 "right_eye_center",
                                                                 "left_eye_inner_corner",
                                                                 "left_eye_outer_corner",
                                                                 "right_eye_inner_corner",
                                                                 "right_eye_outer_corner",
                                                                 "left_eyebrow_inner_end",
                                                                 "left_eyebrow_outer_end",
                                                                 "right_eyebrow_inner_end",
                                                                 "right_eyebrow_outer_end",
                                                                 "nose_tip",
                                                                 "mouth_left_corner",
                                                                 "mouth_right_corner",
                                                                 "mouth_center_top_lip",
                                                                 "mouth_center_bottom_lip"};

// What each keypoint becomes in a mirror.
inline constexpr PerKeypoint<int> kMirroredKeypoint = {1, 0, 4,  5,  2,  3,  8, 9,
                                                       6, 7, 10, 12, 11, 13, 14};

using Shape = PerKeypoint<Point>;

// A shape in the face's square: the crop that frames a face as Kaggle's images do, about twice as
// wide as the outer eye distance. The width of a face is the width of this square.
using MeanShape = PerKeypoint<CropPoint>;

Point centroid(const Shape& shape);

// The unit of the normalised error.
inline float outer_eye_distance(const Shape& shape) {
  return length(shape[kLeftEyeOuterCorner] - shape[kRightEyeOuterCorner]);
}

// How wide a fitted square is. Least squares shrinks it to half on a profile, whose keypoints are
// unlike the mean; matching their spread keeps most of the head in view.
enum class SquareSize { kLeastSquares, kSpread };

// The face's square: the similarity that best takes `mean` to `shape`. Keypoints that are NaN are
// left out; at least two must remain.
Placement fit_square(const MeanShape& mean, const Shape& shape,
                     SquareSize size = SquareSize::kLeastSquares);

// Whether two squares frame one face.
bool same_face(const Placement& a, const Placement& b);

}  // namespace freckle
