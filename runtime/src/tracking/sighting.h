// What the tracker knows of one face in one frame.
#pragma once

#include <array>
#include <numeric>

#include "estimate.h"
#include "freckle/image.h"

namespace freckle {

struct Frame {
  ImageView image;
  double time = 0;  // A FrameClock's.
};

// A tiny picture of a face or a scene, with zero mean and unit variance.
struct Thumbnail {
  static constexpr int kSide = 16;

  std::array<float, std::size_t{kSide} * kSide> values{};
  double time = 0;
};

// Their correlation: 1 for one picture in any light, and about 0 for unrelated ones.
inline float likeness(const Thumbnail& a, const Thumbnail& b) {
  return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0F) /
         a.values.size();
}

// The first stage's last word on a face, which holds for as long as the face looks the same.
struct FirstLook {
  Estimate face;
  Placement square;
  Thumbnail thumbnail;  // Of the middle of that square.
  float doubt = 0;
  bool is_accepted = true;  // It would do as a new face,
  bool is_sure = true;      // and is hardly in a false pose.
};

// What lies around a face, which changes at a cut. One of the two stays much the same whether the
// face moves or the camera does.
struct Setting {
  Thumbnail frame;
  Thumbnail surroundings;
};

struct Sighting {
  double time = 0;
  Estimate face;
  Placement square;  // These two place the first and the later stages' crops,
  Shape guide;       // and hold still on a still face.
  FirstLook first;
  Setting setting;
};

}  // namespace freckle
