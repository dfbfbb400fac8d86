// The int8 matrix kernel, tiled once for every instruction set.
#pragma once

#include "freckle/model_spec.h"
#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

inline constexpr int kShallowRows = 4;
inline constexpr int kOddTile = 5;  // Pixels. It wastes less on outputs of 3x3 and 5x5.

// Where each pixel of a tile reads and writes.
template <class Isa, int Pixels>
struct TilePixels {
  const std::uint8_t* inputs[Pixels];
  int outputs[Pixels];
};

// Scales and stores the sums of one vector of channels.
template <class Isa, bool ToBytes>
class Finisher {
 public:
  using Floats = typename Isa::Floats;

  Finisher(const LayerJob& job, int channel)
      : scales_(load<Isa, Floats>(job.scales + channel)),
        biases_(load<Isa, Floats>(job.biases + channel)),
        job_(job),
        channel_(channel) {}

  void operator()(typename Isa::Ints sums, std::ptrdiff_t output) const {
    const Floats values = __builtin_convertvector(sums, Floats) * scales_ + biases_;
    if constexpr (ToBytes) {
      // Truncation, because 32-bit NEON has no other rounding. The bias includes the half.
      Isa::store_bytes(job_.bytes + output + channel_, values);
    } else {
      store<Isa>(job_.floats + output + channel_, values);
    }
  }

 private:
  Floats scales_;
  Floats biases_;
  const LayerJob& job_;
  int channel_;
};

template <class Isa, bool ToBytes, int Pixels, int Vectors>
[[gnu::always_inline]] inline void run_tile(const LayerJob& job,
                                            const TilePixels<Isa, Pixels>& pixels, int channel) {
  using Ints = typename Isa::Ints;
  const std::ptrdiff_t channel_bytes =
      std::ptrdiff_t{job.kernel_rows} * job.groups_per_row * kGroup;
  const std::int8_t* weights = job.weights + channel * channel_bytes;

  Ints sums[Pixels][Vectors] = {};
  // One flat loop: compilers spill the sums around a nested one.
  std::ptrdiff_t at = 0;
  int left_in_row = job.groups_per_row;
  const int to_next_row = job.input_row_bytes - job.groups_per_row * kGroup;
  const std::int8_t* const end = weights + channel_bytes * Isa::kLanes;
  do {
#pragma GCC unroll 16
    for (int p = 0; p < Pixels; ++p) {
      const auto inputs = Isa::broadcast(pixels.inputs[p] + at);
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) {
        sums[p][v] = Isa::dot(sums[p][v], inputs,
                              load<Isa, Ints>(weights + channel_bytes * v * Isa::kLanes));
      }
    }
    at += kGroup;
    if (--left_in_row == 0) {
      left_in_row = job.groups_per_row;
      at += to_next_row;
    }
    weights += sizeof(Ints);
  } while (weights != end);

#pragma GCC unroll 16
  for (int v = 0; v < Vectors; ++v) {
    const Finisher<Isa, ToBytes> finish(job, channel + v * Isa::kLanes);
#pragma GCC unroll 16
    for (int p = 0; p < Pixels; ++p) finish(sums[p][v], pixels.outputs[p]);
  }
}

// Takes the job by value, so that stores to bytes cannot be thought to change it.
template <class Isa, bool ToBytes, int Pixels, int Vectors>
void run_tiles(const LayerJob job) {
  int y = 0;
  int x = 0;
  for (int left = job.height * job.width; left > 0; left -= Pixels) {
    TilePixels<Isa, Pixels> pixels;
#pragma GCC unroll 16
    for (int p = 0; p < Pixels; ++p) {
      pixels.inputs[p] =
          job.input + job.stride * (y * job.input_row_bytes + x * job.input_pixel_bytes);
      pixels.outputs[p] = y * job.output_row_values + x * job.channels;
      // The last tile repeats its last pixel, which is cheaper than a second kernel.
      if (p + 1 < left && ++x == job.width) {
        x = 0;
        ++y;
      }
    }
    int channel = 0;
    for (; channel + Vectors * Isa::kLanes <= job.channels; channel += Vectors * Isa::kLanes) {
      run_tile<Isa, ToBytes, Pixels, Vectors>(job, pixels, channel);
    }
    for (; channel < job.channels; channel += Isa::kLanes) {
      run_tile<Isa, ToBytes, Pixels, 1>(job, pixels, channel);
    }
  }
}

// A first layer with a 4x4 kernel has so few products that tiling would cost more than they do.
// Its weights fit in registers instead. Each pixel is one long chain, which only the cores with
// wide vectors look far enough ahead to overlap.
template <class Isa, bool ToBytes>
void run_shallow_layer(const LayerJob job) {
  using Ints = typename Isa::Ints;
  for (int channel = 0; channel < job.channels; channel += Isa::kLanes) {
    Ints weights[kShallowRows];
    __builtin_memcpy(weights, job.weights + channel * kShallowRows * kGroup, sizeof weights);
    const Finisher<Isa, ToBytes> finish(job, channel);
    for (std::ptrdiff_t y = 0; y < job.height; ++y) {
      const std::uint8_t* input = job.input + y * job.stride * job.input_row_bytes;
      std::ptrdiff_t output = y * job.output_row_values;
#pragma GCC unroll 2
      for (int x = 0; x < job.width; ++x) {
        Ints sums{};
        for (std::ptrdiff_t row = 0; row < kShallowRows; ++row) {
          sums = Isa::dot(sums, Isa::broadcast(input + row * job.input_row_bytes), weights[row]);
        }
        finish(sums, output);
        input += job.stride * job.input_pixel_bytes;
        output += job.channels;
      }
    }
  }
}

// With 32 registers, an odd number of vectors goes in threes, so that none is left to go alone.
template <class Isa, bool ToBytes, int Pixels>
void run_tiles_of(const LayerJob& job) {
  if constexpr (Isa::kLanes == kChannelBlock) {
    if (job.channels % (6 * Isa::kLanes) == 3 * Isa::kLanes) {
      return run_tiles<Isa, ToBytes, Pixels, 3>(job);
    }
  }
  run_tiles<Isa, ToBytes, Pixels, Isa::kTileVectors>(job);
}

template <class Isa, bool ToBytes>
void run_layer_to(const LayerJob& job) {
  const int pixels = job.height * job.width;
  const auto padded = [=](int tile) { return (pixels + tile - 1) / tile * tile; };
  if (Isa::kLanes >= 8 && job.kernel_rows == kShallowRows && job.groups_per_row == 1) {
    run_shallow_layer<Isa, ToBytes>(job);
  } else if (pixels == 1) {
    run_tiles<Isa, ToBytes, 1, 4>(job);
  } else if (pixels <= Isa::kTilePixels / 2) {
    run_tiles_of<Isa, ToBytes, Isa::kTilePixels / 2>(job);
  } else if (padded(kOddTile) < 0.95 * padded(Isa::kTilePixels)) {
    run_tiles_of<Isa, ToBytes, kOddTile>(job);
  } else {
    run_tiles_of<Isa, ToBytes, Isa::kTilePixels>(job);
  }
}

template <class Isa>
void run_layer(const LayerJob& job) {
  job.bytes != nullptr ? run_layer_to<Isa, true>(job) : run_layer_to<Isa, false>(job);
}

}  // namespace freckle::kernels
