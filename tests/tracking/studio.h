// Shows a tracker portraits whose places are known, at 30 frames a second.
#pragma once

#include <algorithm>
#include <vector>

#include "freckle/tracker.h"
#include "io/demo/portrait.h"
#include "tests/tracking/steadiness.h"

namespace freckle {

struct Studio {
  // The frame may be changed before it is shown.
  io::ImageBuffer& shoot(const std::vector<Placement>& squares) {
    const ImageView view = portrait.render(width, height, squares);
    frame.reshape(width, height, view.format);
    std::copy_n(view.data, frame.pixels.size(), frame.pixels.data());
    return frame;
  }

  std::vector<Face> show(const io::ImageBuffer& image) {
    const std::span<const Face> faces = tracker.track(image.view(), time += 1.0 / 30);
    return {faces.begin(), faces.end()};
  }

  std::vector<Face> show(const std::vector<Placement>& squares) { return show(shoot(squares)); }

  // Paints the frame grey within `radius` of `centre`.
  io::ImageBuffer& cover(Point centre, float radius) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (length(Point{1.0F * x, 1.0F * y} - centre) < radius) frame.row(y)[x] = 110;
      }
    }
    return frame;
  }

  Tracker tracker{};
  int width = 320;
  int height = 240;
  double time = 0;
  io::Portrait portrait{};
  io::ImageBuffer frame{};
};

inline std::vector<int> ids_of(const std::vector<Face>& faces) {
  std::vector<int> ids(faces.size());
  std::ranges::transform(faces, ids.begin(), &Face::id);
  return ids;
}

// The portrait's own labels are good to a few percent.
inline bool lies_on(const Face& face, const Placement& square) {
  return normalised_distance(face.keypoints, io::Portrait::keypoints(square)) < 0.1F;
}

}  // namespace freckle
