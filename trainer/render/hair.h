// Hair, from stubble to below the shoulders.
#pragma once

#include "trainer/render/canvas.h"
#include "trainer/render/skull.h"

namespace freckle::train {

// `most_thickness` keeps it under a hat.
Sheet make_hair(const Skull& skull, const Sitter& subject, float most_thickness, Random& random);

// A lock that falls across the face.
void draw_stray_hair(Canvas& canvas, const Sitter& subject, const Light& light, Random& random);

}  // namespace freckle::train
