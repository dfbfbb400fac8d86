// The windows in which a finder's network looks for faces: a grid of them for each size of face.
// The sizes depend on the image alone, so that asking for smaller faces moves no larger one's
// window.
#pragma once

#include <algorithm>
#include <cmath>

#include "freckle/finder.h"
#include "freckle/model_spec.h"
#include "scratch.h"

namespace freckle {

// A rectangle of neighbouring windows.
struct Block {
  float scale = 1;  // Image pixels in one of the network's.
  Point centre;
  int columns = 0;
  int rows = 0;
};

class Pyramid {
 public:
  Pyramid(const FinderSpec& spec, Window window, int width, int height)
      : spec_(spec),
        window_(window),
        image_(Placement::whole(width, height)),
        shorter_side_(static_cast<float>(std::min(width, height))) {}

  // Visits the windows of a search, largest first, in blocks of at most `most` windows a side.
  template <class Visit>
  void for_each_block(const Search& search, int most, Visit visit) const {
    const int first = level_of(search.min_face_width);
    const int last =
        std::min(level_of(search.max_face_width), level_of(kWidestFace * shorter_side_));
    const Box area = search.area.value_or(
        Box{-shorter_side_, -shorter_side_, 4.0F * kMaxImageSide, 4.0F * kMaxImageSide});
    for (int level = last; level >= first; --level) {
      const float scale =
          kAnchor * shorter_side_ * std::pow(spec_.level_step, level + 0.5F) / spec_.face_width;
      const Run across = run_of(scale, image_.centre.x, image_.right.x, area.x, area.width);
      const Run down = run_of(scale, image_.centre.y, image_.down.y, area.y, area.height);
      down.cut(most, [&](float y, int rows) {
        across.cut(most, [&](float x, int columns) { visit(Block{scale, {x, y}, columns, rows}); });
      });
    }
  }

  // The search for just these windows.
  [[nodiscard]] Search narrowed(Search search, const Block& block) const {
    const float step = block.scale * window_.stride;
    const Point size{step * block.columns, step * block.rows};
    const Point corner = block.centre - 0.5F * size;
    search.area = Box{corner.x, corner.y, size.x, size.y};
    search.min_face_width = search.max_face_width = block.scale * spec_.face_width;
    return search;
  }

 private:
  // A level begins at this share of the shorter side, so that a tracker's usual search wastes none.
  static constexpr float kAnchor = 0.1F;
  static constexpr float kWidestFace = 1.25F;  // One that the frame cuts off can be wider than it.
  static constexpr float kInset = 0.25F;  // How near a window's centre comes to the edge, in faces.

  // Windows along one axis.
  struct Run {
    float first;  // Its centre.
    float step;
    int count;

    // Into pieces of about one length, each given by its middle and its count.
    template <class Visit>
    void cut(int most, Visit visit) const {
      const int pieces = (count + most - 1) / most;
      for (int piece = 0; piece < pieces; ++piece) {
        const int begin = count * piece / pieces;
        const int end = count * (piece + 1) / pieces;
        visit(first + step * 0.5F * (begin + end - 1), end - begin);
      }
    }
  };

  [[nodiscard]] int level_of(float face_width) const {
    constexpr float kRounding = 0.001F;
    const float width = clamp_finite(face_width, kLeastFaceWidth, 4.0F * kMaxImageSide);
    return static_cast<int>(std::floor(
        std::log(width / (kAnchor * shorter_side_)) / std::log(spec_.level_step) + kRounding));
  }

  // Of the windows that are centred on an image's side, those from `start` for `extent` pixels.
  [[nodiscard]] Run run_of(float scale, float middle, float half_side, float start,
                           float extent) const {
    const float step = scale * window_.stride;
    const float count =
        std::max(1.0F, std::ceil(2 * (half_side - kInset * scale * spec_.face_width) / step));
    const float first = middle - step * (count - 1) / 2;
    const float begin = clamp_finite(std::ceil((start - first) / step), 0, count);
    const float end = clamp_finite(std::ceil((start + extent - first) / step), begin, count);
    return {first + step * begin, step, static_cast<int>(end - begin)};
  }

  const FinderSpec& spec_;
  Window window_;
  Placement image_;
  float shorter_side_;
};

}  // namespace freckle
