// Draws the head itself: skin, eyes, the inside of the mouth, and a beard's long hairs.
#pragma once

#include "trainer/render/complexion.h"
#include "trainer/render/eyes.h"

namespace freckle::train {

void draw_face(Canvas& canvas, const SkinChart& chart, const Sitter& subject,
               const Complexion& complexion, const std::array<Eye, 2>& eyes, const Light& light,
               Random& random);

}  // namespace freckle::train
