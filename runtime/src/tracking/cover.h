// Covers the wanted cells of a grid with rectangles, for work that is done a rectangle at a time.
#pragma once

#include <array>
#include <span>

namespace freckle {

struct Rectangle {
  int left = 0;
  int top = 0;
  int right = 0;  // These two lie just outside.
  int bottom = 0;

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }

  // A network needs a margin round its windows, so small rectangles cost more for their area.
  [[nodiscard]] int cost() const { return height() > 0 ? (width() + 3) * (height() + 3) : 0; }
};

struct Mask {
  std::span<const char> is_wanted;  // Row after row.
  int columns = 0;

  [[nodiscard]] bool has_any(const Rectangle& part) const {
    for (int y = part.top; y < part.bottom; ++y) {
      for (int x = part.left; x < part.right; ++x) {
        if (is_wanted[y * columns + x] != 0) return true;
      }
    }
    return false;
  }

  // Without the rows and columns at its edges that hold nothing. It has no height if all are such.
  [[nodiscard]] Rectangle trimmed(Rectangle part) const {
    auto& [left, top, right, bottom] = part;
    while (top < bottom && !has_any({left, top, right, top + 1})) ++top;
    if (top == bottom) return {};
    while (!has_any({left, bottom - 1, right, bottom})) --bottom;
    while (!has_any({left, top, left + 1, bottom})) ++left;
    while (!has_any({right - 1, top, right, bottom})) --right;
    return part;
  }
};

// Cuts `whole` in two for as long as that lowers the cost.
template <class Visit>
void cover(const Mask& mask, Rectangle whole, const Visit& visit) {
  whole = mask.trimmed(whole);
  if (whole.height() == 0) return;
  std::array<Rectangle, 2> best = {whole, {}};
  const auto try_cut = [&](const Rectangle& first, const Rectangle& second) {
    const std::array<Rectangle, 2> parts = {mask.trimmed(first), mask.trimmed(second)};
    if (parts[0].cost() + parts[1].cost() < best[0].cost() + best[1].cost()) best = parts;
  };
  for (int quarter = 1; quarter < 4; ++quarter) {
    const int x = whole.left + whole.width() * quarter / 4;
    const int y = whole.top + whole.height() * quarter / 4;
    try_cut({whole.left, whole.top, x, whole.bottom}, {x, whole.top, whole.right, whole.bottom});
    try_cut({whole.left, whole.top, whole.right, y}, {whole.left, y, whole.right, whole.bottom});
  }
  if (best[1].height() == 0) return visit(whole);
  for (const Rectangle& part : best) cover(mask, part, visit);
}

}  // namespace freckle
