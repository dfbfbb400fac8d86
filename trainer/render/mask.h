// Face masks: pleated, cupped or of cloth.
#pragma once

#include "trainer/render/canvas.h"
#include "trainer/render/chart.h"

namespace freckle::train {

Sheet make_mask(const SkinChart& chart, const Sitter& subject, Random& random);

void draw_ear_loops(Canvas& canvas, const SkinChart& chart, const Sitter& subject,
                    const Sheet& mask, const Light& light, Random& random);

}  // namespace freckle::train
