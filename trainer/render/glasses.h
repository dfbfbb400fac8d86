// Spectacles and dark glasses.
#pragma once

#include "trainer/render/canvas.h"

namespace freckle::train {

void draw_glasses(Canvas& canvas, const Sitter& subject, const Light& light, Random& random);

}  // namespace freckle::train
