// How unlike two placings of a face are. For whether they share a face at all, see same_face().
#pragma once

#include <algorithm>
#include <cmath>

#include "freckle/geometry.h"

namespace freckle {

// In position, size and roll together, in half-widths of the smaller square.
inline float separation(const Placement& a, const Placement& b) {
  const Point shift = b.centre - a.centre;
  const Point turn = b.right - a.right;
  return std::sqrt((dot(shift, shift) + dot(turn, turn)) /
                   std::min(dot(a.right, a.right), dot(b.right, b.right)));
}

}  // namespace freckle
