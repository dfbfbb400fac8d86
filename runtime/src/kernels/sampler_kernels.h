// The two halves of the crop sampler, in fixed point. sampler.cpp explains the scheme.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

// Cells are stored less this, as signed bytes, which Isa::dot can multiply.
inline constexpr int kMiddleGrey = 128;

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
    for (int lane = 0; lane < Isa::kLanes && end_ - at > std::ptrdiff_t{lane} * step_; ++lane) {
      words[lane] = word_before_end(at + lane * step_);
    }
    return words;
  }

  [[nodiscard]] std::uint32_t word_before_end(const std::uint8_t* at) const {
    if (end_ - at >= 4) return load<Isa, std::uint32_t>(at);
    std::uint32_t word = 0;
    for (int i = 0; i < end_ - at; ++i) word |= std::uint32_t{at[i]} << 8 * i;
    return word;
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
    store<Isa>(columns + x, above >> 8 | (cells ^ kMiddleGrey) << 24);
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
  // Row y of cells completes row y - 3 of columns.
  std::uint32_t* columns = job.columns - 3L * job.columns_stride;
  for (int y = 0; y < job.height; ++y, columns += job.columns_stride) {
    const std::uint8_t* taps = job.first_tap + job.stride * job.cell_size * y;
    if (job.image_end - taps >= row_reach) {
      reduce_row<Isa, false>(job, reader, taps, columns);
    } else {
      reduce_row<Isa, true>(job, reader, taps, columns);
    }
  }
  // What lies below the last row is given no weight.
  for (int i = 0; i < 3 * job.columns_stride; i += Isa::kLanes) {
    store<Isa>(columns + i, load<Isa, typename Isa::Words>(columns + i - job.columns_stride) >> 8);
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

// Finds each square's patch of 4x4 cells, and how many subcells into it the square starts.
template <class Isa>
void place_squares(const AverageJob& job, Point origin, std::uint32_t* patches,
                   std::uint32_t* starts) {
  const auto edge = [&](float centre, float offset, float limit) -> std::uint32_t {
    return static_cast<int>(clamp<Isa>(job.scale * centre + offset, 0.0F, limit));
  };
  for_each_index<Isa>(job.width, [&](std::ptrdiff_t i) {
    const std::uint32_t left = edge(origin.x + job.offsets[i].x, job.offset.x, job.limit.x);
    const std::uint32_t top = edge(origin.y + job.offsets[i].y, job.offset.y, job.limit.y);
    patches[i] = top / kSubcell * job.columns_stride + left / kSubcell;
    starts[i] = top % kSubcell << 16 | left % kSubcell;
  });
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

// The sum of each lane's patch, weighted by how much of each cell its square covers.
template <class Isa>
typename Isa::Ints weigh_patches(const AverageJob& job, const std::uint32_t* patches,
                                 typename Isa::Words starts) {
  using Words = typename Isa::Words;
  using Ints = typename Isa::Ints;
  // Whole patches, transposed, are several times as fast as four hardware gathers.
  Words columns[4];
  for (int i = 0; i < 4; ++i) columns[i] = Isa::load_quartets(job.columns, patches + i);
  transpose_quartets<Isa>(columns);

  const Words down = overlaps<Isa>(starts >> 16, job.side);
  const Words across = overlaps<Isa>(starts & 0xFFFF, job.side);
  Ints sums = Ints{} + kMiddleGrey * job.side * job.side;
  for (int x = 0; x < 4; ++x) {
    sums += Isa::dot(Ints{}, down, Ints(columns[x])) * Ints(across >> 8 * x & 0xFF);
  }
  return sums;
}

template <class Isa>
[[gnu::flatten]] void average(const AverageJob& shared_job) {
  using Words = typename Isa::Words;
  const AverageJob job = shared_job;
  const std::ptrdiff_t count = std::ptrdiff_t{job.width} * job.height;
  std::uint32_t* patches = job.scratch;
  std::uint32_t* starts = patches + count + kChannelBlock;
  for (std::ptrdiff_t y = 0; y < job.height; ++y) {
    place_squares<Isa>(job, job.origins[y], patches + y * job.width, starts + y * job.width);
  }
  store<Isa>(patches + count, Words{});  // For the spare lanes of the last vector.

  const float per_area = 1.0F / static_cast<float>(job.side * job.side);
  const auto means_from = [&](std::ptrdiff_t i) {
    const auto sums = weigh_patches<Isa>(job, patches + i, load<Isa, Words>(starts + i));
    return __builtin_convertvector(sums, typename Isa::Floats) * per_area;
  };
  const std::ptrdiff_t whole = count - count % Isa::kLanes;
  for (std::ptrdiff_t i = 0; i < whole; i += Isa::kLanes) store<Isa>(job.means + i, means_from(i));
  const auto rest = means_from(whole);
  for (std::ptrdiff_t i = whole; i < count; ++i) job.means[i] = rest[i - whole];
}

}  // namespace freckle::kernels
