// The image is first shrunk to cells, a power of two wide, so that a square spans at most three of
// them. A square then lies within 4x4 cells, whose mean is weighted by how much of each it covers.
// Cells are fixed to the image, not to the crop, so a moving crop changes smoothly.
#include "freckle/sampler.h"

#include <algorithm>
#include <cmath>

#include "kernels/kernels.h"
#include "scratch.h"

namespace freckle {
namespace {

constexpr int kMaxCellsPerSquare = 3;
constexpr int kBandValues = 4096;  // A larger crop is cut in bands, to stay in the cache.

// How squares of one size fall on cells.
struct Grid {
  int cell_size = 1;
  int side = kSubcell;  // Of a square, in subcells.
  float scale = 1;      // From a centre in pixels to the square's first edge in subcells,
  float offset = 0;     // with the half that rounds it.

  Grid(const ImageView& image, float footprint) {
    const int shorter = std::min(image.width, image.height);
    while (footprint > kMaxCellsPerSquare * cell_size && 2 * cell_size <= shorter) cell_size *= 2;
    scale = static_cast<float>(kSubcell) / cell_size;
    const int most = kSubcell * std::min(kMaxCellsPerSquare, shorter / cell_size);
    side = static_cast<int>(clamp_finite(footprint * scale + 0.5F, kSubcell, most));
    // In cells of 4 and more, taps lie half a pixel past the centre of the quarter they stand for.
    offset = (cell_size < 4 ? 0.5F : 0.0F) * scale - 0.5F * side + 0.5F;
  }

  struct Range {
    int first;
    int count;
  };

  // The cells under squares centred from `low` to `high`, in an image `pixels` long.
  [[nodiscard]] Range cells(float low, float high, int pixels) const {
    const int whole_cells = pixels / cell_size;
    const auto last_edge = static_cast<float>(whole_cells * kSubcell - side);
    const float low_edge = clamp_finite(scale * low + offset, 0, last_edge);
    const float high_edge = clamp_finite(scale * high + offset, low_edge, last_edge);
    const int first = static_cast<int>(low_edge) / kSubcell;
    return {first, (static_cast<int>(high_edge) + side + kSubcell - 1) / kSubcell - first};
  }
};

// BT.601, as shares of 256 for a pixel's first and third bytes.
std::pair<int, int> luma_weights(PixelFormat format) {
  constexpr int kRed = 77;
  constexpr int kBlue = 29;
  if (format == PixelFormat::kRgb || format == PixelFormat::kRgba) return {kRed, kBlue};
  if (format == PixelFormat::kBgr || format == PixelFormat::kBgra) return {kBlue, kRed};
  return {0, 0};
}

int columns_stride(int width) { return round_up(width + 3, kChannelBlock); }

// Four rows of scratch come first, and room to align the rows.
std::size_t columns_size(int width, int height) {
  return std::size_t{1} * columns_stride(width) * (height + 5);
}

}  // namespace

Sampler::Sampler(KernelPath path) : kernels_(&kernels_for(path)) {}

void Sampler::reserve(int side) {
  const int diagonal_cells = side * kMaxCellsPerSquare * 3 / 2 + 8;
  grow(columns_, columns_size(diagonal_cells, diagonal_cells));
  grow(centres_, std::size_t{1} * side * side);
  grow(row_offsets_, side);
}

void Sampler::crop(const ImageView& image, const Placement& placement, int width, int height,
                   std::span<float> out) {
  const auto middle_of = [](int index, int count) {
    return static_cast<float>(2 * index + 1 - count) / static_cast<float>(count);
  };
  const float footprint =
      2 * std::sqrt(std::abs(cross(placement.right, placement.down)) / width / height);
  Point* offsets = grow(row_offsets_, width);
  for (int x = 0; x < width; ++x) offsets[x] = middle_of(x, width) * placement.right;
  const Point reach{std::abs(offsets[0].x), std::abs(offsets[0].y)};

  const int band = std::min(height, std::max(8, kBandValues / width));
  Point* centres = grow(centres_, std::size_t{1} * band * width);
  for (int top = 0; top < height; top += band) {
    const int rows = std::min(band, height - top);
    const auto row_centre = [&](int y) {
      return placement.centre + middle_of(top + y, height) * placement.down;
    };
    Point* next = centres;
    for (int y = 0; y < rows; ++y, next += width) {
      kernels_->translate(offsets, width, row_centre(y), next);
    }
    const Point first = row_centre(0);
    const Point last = row_centre(rows - 1);
    sample_within(image, {centres, next},
                  Point{std::min(first.x, last.x), std::min(first.y, last.y)} - reach,
                  Point{std::max(first.x, last.x), std::max(first.y, last.y)} + reach, footprint,
                  &out[std::size_t{1} * top * width]);
  }
}

void Sampler::sample(const ImageView& image, std::span<const Point> centres, float footprint,
                     std::span<float> out) {
  if (centres.empty()) return;
  Point low = centres.front();
  Point high = low;
  for (const Point centre : centres) {
    low = {std::min(low.x, centre.x), std::min(low.y, centre.y)};
    high = {std::max(high.x, centre.x), std::max(high.y, centre.y)};
  }
  sample_within(image, centres, low, high, footprint, out.data());
}

void Sampler::sample_within(const ImageView& image, std::span<const Point> centres, Point low,
                            Point high, float footprint, float* out) {
  const Grid grid(image, footprint);
  const Grid::Range xs = grid.cells(low.x, high.x, image.width);
  const Grid::Range ys = grid.cells(low.y, high.y, image.height);
  const int stride = columns_stride(xs.count);
  std::uint32_t* columns =
      align_to_cache_line(grow(columns_, columns_size(xs.count, ys.count))) + 4L * stride;

  const int pixel_bytes = bytes_per_pixel(image.format);
  const auto first_tap = [&](int cell) { return cell * grid.cell_size + grid.cell_size / 4; };
  const auto [first_weight, third_weight] = luma_weights(image.format);
  kernels_->reduce({
      .first_tap = image.row(first_tap(ys.first)) + 1L * first_tap(xs.first) * pixel_bytes,
      .image_end = image.row(image.height - 1) + 1L * image.width * pixel_bytes,
      .stride = image.stride,
      .pixel_bytes = pixel_bytes,
      .cell_size = grid.cell_size,
      .first_weight = first_weight,
      .third_weight = third_weight,
      .width = xs.count,
      .height = ys.count,
      .columns = columns,
      .columns_stride = stride,
  });

  const auto subcells = [](int cells) { return static_cast<float>(cells * kSubcell); };
  kernels_->average({
      .columns = columns,
      .columns_stride = stride,
      .centres = centres.data(),
      .count = static_cast<int>(centres.size()),
      .scale = grid.scale,
      .offset = {grid.offset - subcells(xs.first), grid.offset - subcells(ys.first)},
      .limit = {subcells(xs.count) - grid.side, subcells(ys.count) - grid.side},
      .side = grid.side,
      .means = out,
  });
}

void Sampler::crop_local_contrast(const ImageView& image, const Placement& placement, int width,
                                  int height, std::span<float> out) {
  const int wide = width + kContrastWindow - 1;
  const int tall = height + kContrastWindow - 1;
  const Placement with_margin{placement.centre, static_cast<float>(wide) / width * placement.right,
                              static_cast<float>(tall) / height * placement.down};
  const std::size_t size = std::size_t{1} * wide * tall;
  const std::span<float> luma(grow(luma_, size), size);
  crop(image, with_margin, wide, tall, luma);
  normalise_locally(luma, wide, out);
}

void Sampler::normalise_locally(std::span<const float> values, int width, std::span<float> out) {
  kernels_->normalise_locally(values.data(), width, static_cast<int>(values.size() / width),
                              grow(window_sums_, 2UL * width), out.data());
}

void Sampler::normalise(std::span<float> values) const {
  kernels_->normalise(values.data(), static_cast<int>(values.size()));
}

}  // namespace freckle
