// The C interface's structs, to and from the runtime's.
#pragma once

#include <optional>

#include "freckle/c_api.h"
#include "freckle/freckle.h"

namespace freckle::c {

// C has NaN where C++ has nothing.
std::optional<float> unless_nan(float value);

// Throws Error for an unknown pixel format.
ImageView from_c(const FreckleImage& image);
TrackerOptions from_c(const FreckleOptions& options);
PredictorOptions from_c(const FrecklePredictorOptions& options);
HeadPose pose_of(const FreckleFace& face);  // Throws Error if it has none.
Shape keypoints_of(const FreckleFace& face);

FreckleOptions to_c(const TrackerOptions& options);
FrecklePredictorOptions to_c(const PredictorOptions& options);
FreckleFaceDetails to_c(const Face& face);

}  // namespace freckle::c
