// The C calls for freckle/alignment.h.
#include "freckle/alignment.h"

#include <algorithm>
#include <string>

#include "conversions.h"
#include "freckle/c_api.h"
#include "freckle/outputs.h"
#include "status.h"

using freckle::c::guarded;
using freckle::c::pose_of;
using freckle::c::required;

FreckleStatus freckle_pose_matrix(const FreckleFace* face, float matrix[16]) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    float* next = &required(matrix, "matrix");
    for (const auto& row : freckle::pose_matrix(pose_of(required(face, "face")))) {
      next = std::copy(row.begin(), row.end(), next);
    }
  });
}

FreckleStatus freckle_project(const FreckleFace* face, int32_t width, int32_t height,
                              float field_of_view, const float* points, size_t count,
                              float* pixels) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    if (width < 1 || height < 1 || !(field_of_view > 0 && field_of_view < 180)) {
      throw freckle::Error("a projection needs a size, and a field of view under 180 degrees");
    }
    const freckle::HeadPose pose = pose_of(required(face, "face"));
    const auto lens = freckle::Lens::of_frame(width, height, field_of_view);
    for (size_t i = 0; i < count; ++i) {
      const float* point = &required(points, "points") + 3 * i;
      float* pixel = &required(pixels, "pixels") + 2 * i;
      const auto seen = freckle::project(pose, lens, {point[0], point[1], point[2]});
      pixel[0] = seen ? seen->x : freckle::kUnknown;
      pixel[1] = seen ? seen->y : freckle::kUnknown;
    }
  });
}

FreckleStatus freckle_aligned_crop(const FreckleFace* face, const FreckleImage* image, int32_t side,
                                   float margin, uint8_t* pixels, size_t size) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    const freckle::AlignedCrop crop =
        freckle::aligned_crop(freckle::c::from_c(required(image, "image")),
                              freckle::c::keypoints_of(required(face, "face")), side, margin);
    if (size < crop.pixels.size()) {
      throw freckle::Error("this crop needs " + std::to_string(crop.pixels.size()) + " bytes");
    }
    std::copy(crop.pixels.begin(), crop.pixels.end(), &required(pixels, "pixels"));
  });
}
