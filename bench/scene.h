// Moving portraits of any number and size, for benchmarks.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "io/demo/portrait.h"

namespace freckle::bench {

struct Scene {
  static constexpr int kFrames = 24;  // After which it repeats.

  int width = 640;
  int height = 480;
  int faces = 1;
  float face_size = 1.0F / 3;  // As a share of the height. Several faces may be smaller, to fit.
  int sways = 1;               // In kFrames.
  PixelFormat format = PixelFormat::kGrey;

  // Valid until `portrait` renders again.
  ImageView render(io::Portrait& portrait, int frame) const {
    const int rows = faces > 2 ? 2 : 1;
    const int columns = (faces + rows - 1) / rows;
    const Point cell{1.0F * width / columns, 1.0F * height / rows};
    const float half_width = std::min(face_size * height, 0.6F * cell.x) / 2;
    std::vector<Placement> squares;
    for (int i = 0; i < faces; ++i) {
      const int row = i / columns;
      const float phase = 2 * std::numbers::pi_v<float> * sways * frame / kFrames + i;
      const Point middle{cell.x * (i % columns + 0.5F), cell.y * (row + 0.5F)};
      const Point sway{0.2F * std::sin(phase), 0.1F * std::cos(phase)};
      squares.push_back(
          Placement::square(middle + half_width * sway, half_width, 0.1F * std::sin(phase)));
    }
    return portrait.render(width, height, squares, format);
  }
};

}  // namespace freckle::bench
