// The sampler's second half: from cells to the means of squares, in fixed point.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

// A square's left or top edge, in subcells.
template <class Isa>
std::uint32_t edge_of(const AverageJob& job, float centre, float Point::*axis) {
  return static_cast<int>(clamp<Isa>(job.scale * centre + job.offset.*axis, 0.0F, job.limit.*axis));
}

// In each word's four bytes: how much of four cells lies under a square's side.
template <class Isa>
typename Isa::Words overlaps(typename Isa::Words start, std::uint32_t side) {
  using Words = typename Isa::Words;
  using Bytes = typename Isa::Bytes;
  const auto end = Bytes((start + side) * 0x01010101U);
  const auto first = Bytes(Words{} + kSubcell * 0x03020100U);
  const Bytes covered = (end > first ? end : first) - first;
  const Bytes whole = Bytes{} + kSubcell;
  return Words(covered < whole ? covered : whole) - start;
}

// Each lane's mean of the 4x4 cells at columns + patches[lane], by their overlaps() each way.
template <class Isa>
typename Isa::Floats weigh_patches(const AverageJob& job, const std::uint32_t* columns,
                                   const std::uint32_t* patches, typename Isa::Words across,
                                   typename Isa::Words down) {
  using Ints = typename Isa::Ints;
  // Whole patches, transposed, are several times as fast as four hardware gathers.
  typename Isa::Words cells[4];
  for (int i = 0; i < 4; ++i) cells[i] = Isa::load_quartets(columns, patches + i);
  transpose_quartets<Isa>(cells);

  const int area = job.side * job.side;
  Ints sums = Ints{} + kMiddleGrey * area;
  for (int x = 0; x < 4; ++x) {
    sums += Isa::dot(Ints{}, down, Ints(cells[x])) * Ints(across >> 8 * x & 0xFF);
  }
  return __builtin_convertvector(sums, typename Isa::Floats) * (1.0F / static_cast<float>(area));
}

template <class Isa>
void average_anywhere(const AverageJob& job) {
  using Words = typename Isa::Words;
  const std::ptrdiff_t count = std::ptrdiff_t{job.width} * job.height;
  std::uint32_t* patches = job.scratch;
  std::uint32_t* starts = patches + count + kChannelBlock;  // In subcells, into each patch.
  for (std::ptrdiff_t y = 0; y < job.height; ++y) {
    for_each_index<Isa>(job.width, [&, origin = job.origins[y]](std::ptrdiff_t x) {
      const std::uint32_t left = edge_of<Isa>(job, origin.x + job.offsets[x].x, &Point::x);
      const std::uint32_t top = edge_of<Isa>(job, origin.y + job.offsets[x].y, &Point::y);
      patches[y * job.width + x] = top / kSubcell * job.columns_stride + left / kSubcell;
      starts[y * job.width + x] = top % kSubcell << 16 | left % kSubcell;
    });
  }
  store<Isa>(patches + count, Words{});  // For the spare lanes of the last vector.

  const auto means_from = [&](std::ptrdiff_t i) {
    const auto start = load<Isa, Words>(starts + i);
    return weigh_patches<Isa>(job, job.columns, patches + i,
                              overlaps<Isa>(start & 0xFFFF, job.side),
                              overlaps<Isa>(start >> 16, job.side));
  };
  const std::ptrdiff_t whole = count - count % Isa::kLanes;
  for (std::ptrdiff_t i = 0; i < whole; i += Isa::kLanes) store<Isa>(job.means + i, means_from(i));
  const auto rest = means_from(whole);
  for (std::ptrdiff_t i = whole; i < count; ++i) job.means[i] = rest[i - whole];
}

// Every row of an upright crop falls on the cells alike, so each column is placed only once.
template <class Isa>
void average_upright(const AverageJob& job) {
  using Words = typename Isa::Words;
  std::uint32_t* tops = job.scratch;
  for (int y = 0; y < job.height; ++y) tops[y] = edge_of<Isa>(job, job.origins[y].y, &Point::y);
  for (int next = 0; next < job.width; next += Isa::kLanes) {
    const int x = clamp<Isa>(next, 0, job.width - Isa::kLanes);
    std::uint32_t patches[Isa::kLanes];
    Words lefts;
    for (int lane = 0; lane < Isa::kLanes; ++lane) {
      lefts[lane] = edge_of<Isa>(job, job.origins[0].x + job.offsets[x + lane].x, &Point::x);
    }
    store<Isa>(patches, lefts / kSubcell);
    const Words across = overlaps<Isa>(lefts % kSubcell, job.side);
    for (std::ptrdiff_t y = 0; y < job.height; ++y) {
      const std::uint32_t* row = job.columns + std::size_t{tops[y] / kSubcell} * job.columns_stride;
      const Words down = overlaps<Isa>(Words{} + tops[y] % kSubcell, job.side);
      store<Isa>(job.means + y * job.width + x,
                 weigh_patches<Isa>(job, row, patches, across, down));
    }
  }
}

template <class Isa>
[[gnu::flatten]] void average(const AverageJob& shared_job) {
  const AverageJob job = shared_job;  // A copy, which no store can be thought to change.
  job.is_upright&& job.width >= Isa::kLanes ? average_upright<Isa>(job)
                                            : average_anywhere<Isa>(job);
}

}  // namespace freckle::kernels
