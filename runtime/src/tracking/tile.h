// One part of a search, which remembers how it looked when it was last found empty.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "freckle/finder.h"
#include "freckle/sampler.h"
#include "tracking/associator.h"

namespace freckle {

class Tile {
 public:
  Tile(const ImageView& image, const Search& search, Sampler& sampler);

  // In proportion to the finder's work on all of it.
  [[nodiscard]] int cost() const { return (columns_ + 2) * (rows_ + 2); }

  // The search for where a face can have come since the last call, but for the faces that are
  // surely followed. Empty if that is nowhere. That area counts as empty from now on.
  std::optional<Search> take_changes(const ImageView& image, Sampler& sampler,
                                     Associator& associator);

  // Whether that call saw a change here. The area that it gave can hold more.
  [[nodiscard]] bool has_changed(Point centre) const { return has_changed(cell_at(centre)); }

  // These make the next call search again: everywhere, or where something is much like a face.
  void forget() { std::ranges::fill(empty_lumas_, kForgotten); }
  void forget(Point centre) { empty_lumas_[index_of(cell_at(centre))] = kForgotten; }

 private:
  static constexpr float kForgotten = -1000;

  struct Cell {
    int x;
    int y;
  };

  [[nodiscard]] Cell cell_at(Point point) const;
  [[nodiscard]] Point corner_of(Cell cell) const;
  [[nodiscard]] int index_of(Cell cell) const { return cell.y * columns_ + cell.x; }
  [[nodiscard]] bool has_changed(Cell cell) const;
  void measure_changes(Associator& associator);

  Search search_;
  Box area_;
  int columns_;
  int rows_;
  std::vector<float> lumas_;
  std::vector<float> empty_lumas_;
  std::vector<float> changes_;  // Beyond what may be noise, with a border of zeros.
};

}  // namespace freckle
