// Made-up scenes without faces, with the edges, grids and round things of the built world.
#pragma once

#include <opencv2/core/mat.hpp>

#include "trainer/data/face_set.h"
#include "trainer/maths/random.h"

namespace freckle::train {

// Some of its shapes are cut from `textures`, if there are any.
cv::Mat1b make_scenery(int side, const FaceSet& textures, Random& random);

}  // namespace freckle::train
