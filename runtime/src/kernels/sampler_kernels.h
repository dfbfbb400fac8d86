// The two halves of the crop sampler, in fixed point. sampler.cpp explains the scheme.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

template <class Isa>
void translate(const Point* __restrict points, int count, Point by, Point* __restrict out) {
  for_each_index<Isa>(count, [=](std::ptrdiff_t i) {
    out[i].x = by.x + points[i].x;
    out[i].y = by.y + points[i].y;
  });
}

// Reads the luma of a vector of neighbouring cells.
template <class Isa, bool Colour>
class CellReader {
 public:
  using Words = typename Isa::Words;

  explicit CellReader(const ReduceJob& job)
      : step_(job.cell_size * job.pixel_bytes),
        strided_(step_),
        end_(job.image_end),
        outer_weights_(job.first_weight << 16 | job.third_weight),
        green_weight_(256 - job.first_weight - job.third_weight) {}

  template <bool NearEnd>
  Words one_tap(const std::uint8_t* at) const {
    return luma(read<NearEnd>(at));
  }

  template <bool NearEnd>
  Words two_taps(const std::uint8_t* at) const {
    const Words words = read<NearEnd>(at);
    const int gap = step_ / 2;
    if (!Colour && gap < 4) return luma(words) + luma(words >> 8 * gap);
    return luma(words) + one_tap<NearEnd>(at + gap);
  }

 private:
  template <bool NearEnd>
  Words read(const std::uint8_t* at) const {
    if (!NearEnd || end_ - at >= Isa::kLanes * step_ + kSlack) return strided_(at);
    Words words{};
    for (int i = 0; i < 4 * Isa::kLanes; ++i) {
      const int offset = i / 4 * step_ + i % 4;
      if (offset < end_ - at) words[i / 4] |= std::uint32_t{at[offset]} << 8 * (i % 4);
    }
    return words;
  }

  [[nodiscard]] Words luma(Words pixels) const {
    if constexpr (!Colour) return pixels & 0xFF;
    // One product weighs the first and third bytes together, into its upper half.
    const Words outer = ((pixels & 0x00FF00FF) * outer_weights_) >> 16;
    return (outer + ((pixels >> 8) & 0xFF) * green_weight_ + 128) >> 8;
  }

  int step_;
  typename Isa::Strided strided_;
  const std::uint8_t* end_;
  std::uint32_t outer_weights_;
  std::uint32_t green_weight_;
};

template <class Isa, bool NearEnd, class Reader>
[[gnu::always_inline]] inline void reduce_row(const ReduceJob& job, const Reader& reader,
                                              const std::uint8_t* taps, std::uint32_t* columns) {
  using Words = typename Isa::Words;
  const std::ptrdiff_t down = job.cell_size / 2 * job.stride;
  const std::ptrdiff_t step = std::ptrdiff_t{job.cell_size} * job.pixel_bytes;
  for (int x = 0; x < job.width; x += Isa::kLanes) {
    const std::uint8_t* at = taps + x * step;
    const Words cells = job.cell_size == 1 ? reader.template one_tap<NearEnd>(at)
                                           : (reader.template two_taps<NearEnd>(at) +
                                              reader.template two_taps<NearEnd>(at + down) + 2) >>
                                                 2;
    const auto above = load<Isa, Words>(columns + x - job.columns_stride);
    store<Isa>(columns + x, above >> 8 | cells << 24);
  }
}

// A new frame is in no cache, and a crop's rows are too short for the hardware to foresee.
template <class Isa>
[[gnu::always_inline]] inline void prefetch_row(const ReduceJob& job, int y) {
  constexpr int kLine = 64;
  const std::uint8_t* taps = job.first_tap + job.stride * job.cell_size * y;
  const int step = job.cell_size * job.pixel_bytes;
  if (y >= job.height || step > 2 * kLine) return;
  for (int x = 0; x < job.width * step + kLine; x += kLine) {
    __builtin_prefetch(taps + x);
    __builtin_prefetch(taps + x + job.cell_size / 2 * job.stride);
  }
}

// `GreyCell`, unless 0, is the cell size of a grey image: as a constant it removes every branch.
template <class Isa, bool Colour, int GreyCell = 0>
[[gnu::flatten]] void reduce_rows(ReduceJob job) {
  if constexpr (GreyCell != 0) {
    job.cell_size = GreyCell;
    job.pixel_bytes = 1;
  }
  const CellReader<Isa, Colour> reader(job);
  const std::ptrdiff_t row_reach =
      job.cell_size / 2 * job.stride +
      std::ptrdiff_t{job.width + Isa::kLanes + 1} * job.cell_size * job.pixel_bytes + kSlack;
  constexpr int kRowsAhead = 16;
  for (int y = 0; y < kRowsAhead; ++y) prefetch_row<Isa>(job, y);
  // Row y of cells completes row y - 3 of columns. The last row repeats, and is given no weight.
  for (int y = 0; y < job.height + 3; ++y) {
    prefetch_row<Isa>(job, y + kRowsAhead);
    const std::uint8_t* taps =
        job.first_tap + job.stride * job.cell_size * (y < job.height ? y : job.height - 1);
    std::uint32_t* columns = job.columns + std::ptrdiff_t{y - 3} * job.columns_stride;
    if (job.image_end - taps >= row_reach) {
      reduce_row<Isa, false>(job, reader, taps, columns);
    } else {
      reduce_row<Isa, true>(job, reader, taps, columns);
    }
  }
}

template <class Isa>
void reduce(const ReduceJob& job) {
  if (job.first_weight != 0) return reduce_rows<Isa, true>(job);
  switch (job.pixel_bytes == 1 ? job.cell_size : 0) {
    case 1:
      return reduce_rows<Isa, false, 1>(job);
    case 2:
      return reduce_rows<Isa, false, 2>(job);
    case 4:
      return reduce_rows<Isa, false, 4>(job);
    default:
      return reduce_rows<Isa, false>(job);
  }
}

// How much of cell `index` lies under an interval that starts `start` subcells into cell 0.
template <class Isa>
std::uint32_t overlap(int start, int side, int index) {
  return index == 0 ? kSubcell - start
                    : clamp<Isa>(start + side - index * kSubcell, 0, int{kSubcell});
}

template <class Isa>
int weigh_patch(const std::uint32_t* columns, int start_x, int start_y, int side) {
  // Two rows share each sum: 255 x 3 x kSubcell fits 16 bits.
  std::uint32_t even = 0;
  std::uint32_t odd = 0;
  for (int x = 0; x < 4; ++x) {
    even += (columns[x] & 0x00FF00FF) * overlap<Isa>(start_x, side, x);
    odd += (columns[x] >> 8 & 0x00FF00FF) * overlap<Isa>(start_x, side, x);
  }
  return static_cast<int>((even & 0xFFFF) * overlap<Isa>(start_y, side, 0) +
                          (odd & 0xFFFF) * overlap<Isa>(start_y, side, 1) +
                          (even >> 16) * overlap<Isa>(start_y, side, 2) +
                          (odd >> 16) * overlap<Isa>(start_y, side, 3));
}

// Three plain loops, of which the compiler vectorises the first and last. Copying 16 bytes a square
// is several times as fast as four hardware gathers.
template <class Isa>
void average(const AverageJob& shared_job) {
  const AverageJob job = shared_job;
  constexpr int kChunk = 256;
  const float per_area = 1.0F / static_cast<float>(job.side * job.side);
  for (int first = 0; first < job.count; first += kChunk) {
    const int count = clamp<Isa>(job.count - first, 0, int{kChunk});
    const Point* centres = job.centres + first;
    float* means = job.means + first;
    alignas(64) std::uint32_t left[kChunk];
    alignas(64) std::uint32_t top[kChunk];
    alignas(64) std::uint32_t cell[kChunk];
    alignas(64) std::uint32_t patches[kChunk][4];
    for (int i = 0; i < count; ++i) {
      left[i] =
          static_cast<int>(clamp<Isa>(job.scale * centres[i].x + job.offset.x, 0.0F, job.limit.x));
      top[i] =
          static_cast<int>(clamp<Isa>(job.scale * centres[i].y + job.offset.y, 0.0F, job.limit.y));
      cell[i] = top[i] / kSubcell * job.columns_stride + left[i] / kSubcell;
    }
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) {
      __builtin_memcpy(patches[i], job.columns + cell[i], sizeof patches[i]);
    }
    for (int i = 0; i < count; ++i) {
      const int sum = weigh_patch<Isa>(patches[i], static_cast<int>(left[i] % kSubcell),
                                       static_cast<int>(top[i] % kSubcell), job.side);
      means[i] = static_cast<float>(sum) * per_area;
    }
  }
}

}  // namespace freckle::kernels
