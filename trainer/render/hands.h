// Photographs of hands, cut out and held in front of the face.
#pragma once

#include "trainer/data/face_set.h"
#include "trainer/render/canvas.h"

namespace freckle::train {

// `hand` is one of read_hands().
void draw_hand(Canvas& canvas, const GreyImage& hand, const Sitter& subject, const Light& light,
               Random& random);

}  // namespace freckle::train
