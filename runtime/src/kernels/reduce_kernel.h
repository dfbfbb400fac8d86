// The sampler's first half: from an image to cells of luma. sampler.cpp explains the scheme.
#pragma once

#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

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

}  // namespace freckle::kernels
