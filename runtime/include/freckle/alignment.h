// Lining things up with a face: 3D objects that are to stay on the head, and upright crops.
//
// A point of the head is in centimetres from between the eyes: x towards the subject's left ear,
// y towards the chin, z towards the back of the head. The camera's axes are those of head_pose.h.
// After Tracker::recentre a pose is no longer the camera's view of the head, and does not serve.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "freckle/head_pose.h"
#include "freckle/image.h"
#include "freckle/keypoints.h"

namespace freckle {

using Matrix4 = std::array<std::array<float, 4>, 4>;  // Row by row.

// Takes a point of the head, as the column (x, y, z, 1), to the camera's axes.
Matrix4 pose_matrix(const HeadPose& pose);

// The pixel that shows a point of the head, or nothing if the point is behind the camera. `lens` is
// Lens::of_frame with the field of view that the tracker or predictor was given.
std::optional<Point> project(const HeadPose& pose, const Lens& lens, Vector3 point);

inline constexpr int kMaxCropSide = 4096;

// The square that puts the eyes, nose and mouth corners where ArcFace and the recognition nets that
// follow it expect them. `margin`, from 0 to 2, is the share of its width to add on every side:
// 0.3 takes in the hair and chin. Throws Error if those keypoints frame no square.
Placement aligned_square(const Shape& keypoints, float margin = 0);

struct AlignedCrop {
  int side = 0;
  PixelFormat format = PixelFormat::kGrey;
  std::vector<std::uint8_t> pixels;  // Row by row, without padding.

  [[nodiscard]] ImageView view() const {
    return {pixels.data(), side, side, std::ptrdiff_t{side} * bytes_per_pixel(format), format};
  }
};

// The pixels of aligned_square, in the image's own format; YUYV and NV12 give grey. What lies
// outside the image is zero. Throws Error for a malformed view or an argument out of range.
AlignedCrop aligned_crop(const ImageView& image, const Shape& keypoints, int side = 112,
                         float margin = 0);

}  // namespace freckle
