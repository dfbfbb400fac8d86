// The labels of a drawn face, and those that a fitted head gives a photograph.
#pragma once

#include "trainer/render/complexion.h"
#include "trainer/render/eyes.h"

namespace freckle::train {

// From the centimetres between the lids, so that it can be told from a picture.
constexpr float eye_blink(float lid_gap) { return clamp01(1 - lid_gap / 0.65F); }

// All but the name and the image. Without `has_exact_brows`, a photograph's brows get no points.
LabelledFace label_render(const SkinChart& chart, const Sitter& subject,
                          const Complexion& complexion, const std::array<Eye, 2>& eyes,
                          const Canvas& canvas, bool has_exact_brows);

}  // namespace freckle::train
