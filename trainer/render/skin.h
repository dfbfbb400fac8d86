// A photograph, lifted onto the head's chart.
#pragma once

#include "trainer/data/face_set.h"
#include "trainer/render/chart.h"
#include "trainer/render/head_fit.h"
#include "trainer/render/subject.h"

namespace freckle::train {

// Its textures hold the logarithm of reflectance, which is 0 on the cheeks.
struct Skin {
  Likeness likeness;
  cv::Mat1f with_brows;
  cv::Mat1f without_brows;
};

// Large enough to show detail, and facing the camera.
bool makes_a_skin(const HeadFit& fit);

Skin lift_skin(const Head& head, const SkinChart& chart, const LabelledFace& photograph,
               const HeadFit& fit);

}  // namespace freckle::train
