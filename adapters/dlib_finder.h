// dlib's HOG detector: the paper's "standard face extractor", for models without a finder.
#pragma once

#include <memory>
#include <vector>

#include "freckle/finder.h"

namespace freckle::adapters {

// The Search::min_face_width at which the image is searched at its own size, as dlib's users do.
// Smaller faces, down to half of it, cost an enlargement.
inline constexpr float kDlibNativeFaceWidth = 80;

// Its squares are upright, and frame a face as Kaggle's images do. The detector cannot search a
// part of an image, and proposes no turned faces.
std::unique_ptr<Finder> make_dlib_finder();

}  // namespace freckle::adapters
