// What is painted on a subject's skin: its tone, brows, creases, lipstick and stubble.
#pragma once

#include "trainer/render/skin.h"
#include "trainer/render/subject.h"

namespace freckle::train {

// A brow's five landmarks, from the nose outwards.
using BrowPoints = std::array<SurfacePoint, 5>;

struct Complexion {
  cv::Mat1f reflectance;                           // On the chart.
  std::optional<std::array<BrowPoints, 2>> brows;  // Empty where the photograph's are kept.
  std::vector<SurfacePoint> beard_roots;           // Of hairs too long to be painted.
};

Complexion paint_complexion(const SkinChart& chart, const Skin& skin, const Sitter& subject,
                            bool keeps_brows, Random& random);

// Returns the landmarks of the brows that it paints, by Side.
std::array<BrowPoints, 2> paint_brows(const SkinChart& chart, const Sitter& subject,
                                      cv::Mat1f& reflectance, Random& random);

}  // namespace freckle::train
