// One part of a search, which remembers how it looked when it was last found empty.
#pragma once

#include <algorithm>
#include <vector>

#include "freckle/finder.h"
#include "freckle/sampler.h"
#include "tracking/associator.h"
#include "tracking/cover.h"

namespace freckle {

class Tile {
 public:
  Tile(const ImageView& image, const Search& search, Sampler& sampler);

  // In proportion to the finder's work on all of it.
  [[nodiscard]] int cost() const { return whole().cost(); }

  // Gives `run` the searches for where a face can have come since the last call, but for the faces
  // that are surely followed. Those places count as empty from then on.
  template <class Run>
  void search_changes(const ImageView& image, Sampler& sampler, Associator& associator, Run run) {
    find_changes(image, sampler, associator);
    const Mask mask{has_changed_, columns_};
    if (search_.area) {
      cover(mask, whole(), [&](const Rectangle& part) { run(take(part)); });
    } else if (mask.has_any(
                   whole())) {  // A finder that divides no search would do it all each time.
      run(take(whole()));
    }
  }

  // Whether that call saw a change here. Its searches can hold more.
  [[nodiscard]] bool has_changed(Point centre) const { return has_changed_[index_of(centre)] != 0; }

  // These make the next call search again: everywhere, or where something is much like a face.
  void forget() { std::ranges::fill(empty_lumas_, kForgotten); }
  void forget(Point centre) { empty_lumas_[index_of(centre)] = kForgotten; }

 private:
  static constexpr float kForgotten = -1000;

  [[nodiscard]] Rectangle whole() const { return {0, 0, columns_, rows_}; }
  [[nodiscard]] int index_of(Point point) const;
  [[nodiscard]] Point point_at(float column, float row) const;
  [[nodiscard]] float change_at(int column, int row) const;
  void find_changes(const ImageView& image, Sampler& sampler, Associator& associator);
  Search take(const Rectangle& part);

  Search search_;
  Box area_;
  int columns_;
  int rows_;
  std::vector<float> lumas_;  // These are by cell, row after row.
  std::vector<float> empty_lumas_;
  std::vector<char> has_changed_;
  std::vector<float> changes_;  // With a border of zeros.
};

}  // namespace freckle
