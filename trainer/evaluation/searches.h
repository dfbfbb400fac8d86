// The ways to find faces that can be scored. Only this part of the trainer knows of dlib, which a
// build may lack.
#pragma once

#include <filesystem>

#include "freckle/predictor.h"
#include "trainer/evaluation/outcomes.h"

namespace freckle::train {

// With the model's own finder, or dlib's detector if it has none.
FaceSearch model_search(const Model& model, const PredictorOptions& options = {});

// dlib's detector, then its 68-point shape predictor from this file.
FaceSearch dlib_search(const std::filesystem::path& shape_predictor);

// Searches each image at twice its size, which is how dlib's users find faces under 80 pixels wide.
FaceSearch enlarging(FaceSearch search);

}  // namespace freckle::train
