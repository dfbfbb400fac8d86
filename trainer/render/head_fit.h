// Fits the morphable head to a photograph's 68 points.
#pragma once

#include <optional>

#include "trainer/render/camera.h"
#include "trainer/render/head.h"

namespace freckle::train {

struct HeadFit {
  Morph morph;
  Camera camera;
};

// Empty unless there are 68 points, and all but the brows' are labelled and span a face.
std::optional<HeadFit> fit_head(const Head& head, std::span<const Point> landmarks);

}  // namespace freckle::train
