#include "tracking/tile.h"

#include <algorithm>
#include <cmath>

#include "scratch.h"

namespace freckle {
namespace {

// A face covers about three cells each way, so a change must show in the mean of nine. That keeps
// out sensor noise, and a small movement of something else.
constexpr float kCellsPerFace = 3.25F;
constexpr float kLeastChange = 4.0F;        // Grey levels,
constexpr float kLeastChangeShare = 0.04F;  // and a share of the brightness, which flickers.

int cells_along(float pixels, const Search& search) {
  return std::max(1, static_cast<int>(std::lround(kCellsPerFace * pixels / search.min_face_width)));
}

}  // namespace

Tile::Tile(const ImageView& image, const Search& search, Sampler& sampler)
    : search_(search),
      area_(search.area.value_or(Box{0, 0, 1.0F * image.width, 1.0F * image.height})),
      columns_(cells_along(area_.width, search)),
      rows_(cells_along(area_.height, search)),
      lumas_(std::size_t{1} * columns_ * rows_),
      empty_lumas_(lumas_.size(), kForgotten),
      changes_(cost()) {
  sampler.reserve(std::max(columns_, rows_));
}

std::optional<Search> Tile::take_changes(const ImageView& image, Sampler& sampler,
                                         Associator& associator) {
  const Point half{area_.width / 2, area_.height / 2};
  sampler.crop(image, {corner_of({0, 0}) + half, {half.x, 0}, {0, half.y}}, columns_, rows_, lumas_,
               Detail::kCoarse);
  measure_changes(associator);

  Cell first{columns_, rows_};
  Cell end{0, 0};
  for (int y = 0; y < rows_; ++y) {
    for (int x = 0; x < columns_; ++x) {
      if (!has_changed(Cell{x, y})) continue;
      first = {std::min(first.x, x), std::min(first.y, y)};
      end = {std::max(end.x, x + 1), y + 1};
    }
  }
  if (end.y == 0) return std::nullopt;

  for (int y = first.y; y < end.y; ++y) {
    const int start = index_of({first.x, y});
    std::copy_n(&lumas_[start], end.x - first.x, &empty_lumas_[start]);
  }
  const Point corner = corner_of(first);
  const Point size = corner_of(end) - corner;
  Search search = search_;
  search.area = Box{corner.x, corner.y, size.x, size.y};
  return search;
}

void Tile::measure_changes(Associator& associator) {
  const float half_width = search_.min_face_width / 2;
  const Point to_middle = 0.5F * (corner_of({1, 1}) - corner_of({0, 0}));
  const auto is_followed = [&](Cell cell) {
    const Track* track =
        associator.seen_at({corner_of(cell) + to_middle, {half_width, 0}, {0, half_width}});
    return track != nullptr && track->last().first.is_sure;
  };
  for (int y = 0; y < rows_; ++y) {
    for (int x = 0; x < columns_; ++x) {
      const float luma = lumas_[index_of({x, y})];
      const float noise = kLeastChange + kLeastChangeShare * luma;
      const float change = std::abs(luma - empty_lumas_[index_of({x, y})]) - noise;
      changes_[(y + 1) * (columns_ + 2) + x + 1] = change > 0 && is_followed({x, y}) ? 0 : change;
    }
  }
}

bool Tile::has_changed(Cell cell) const {
  float sum = 0;
  for (int y = cell.y; y < cell.y + 3; ++y) {
    const float* row = &changes_[y * (columns_ + 2) + cell.x];
    sum += row[0] + row[1] + row[2];
  }
  return sum > 0;
}

Tile::Cell Tile::cell_at(Point point) const {
  const auto index = [](float share, int count) {
    return static_cast<int>(clamp_finite(share * count, 0, count - 1));
  };
  return {index((point.x - area_.x) / area_.width, columns_),
          index((point.y - area_.y) / area_.height, rows_)};
}

Point Tile::corner_of(Cell cell) const {
  return {area_.x + area_.width / columns_ * cell.x, area_.y + area_.height / rows_ * cell.y};
}

}  // namespace freckle
