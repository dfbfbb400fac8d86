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

// Scales and stores the sums of neighbouring vectors of channels.
template <class Isa, bool ToBytes, int Vectors>
class Finisher {
 public:
  using Floats = typename Isa::Floats;

  Finisher(const LayerJob& job, int channel) : job_(job), channel_(channel) {
    for (int v = 0; v < Vectors; ++v) {
      scales_[v] = load<Isa, Floats>(job.scales + channel + v * Isa::kLanes);
      biases_[v] = load<Isa, Floats>(job.biases + channel + v * Isa::kLanes);
    }
  }

  [[gnu::always_inline]] void operator()(const typename Isa::Ints (&sums)[Vectors],
                                         std::ptrdiff_t output) const {
#pragma GCC unroll 16
    for (int v = 0; v < Vectors; ++v) {
      const Floats values = __builtin_convertvector(sums[v], Floats) * scales_[v] + biases_[v];
      const std::ptrdiff_t at = output + channel_ + v * Isa::kLanes;
      if constexpr (ToBytes) {
        // Truncation, because 32-bit NEON has no other rounding. The bias includes the half.
        Isa::store_bytes(job_.bytes + at, values);
      } else {
        store<Isa>(job_.floats + at, values);
      }
    }
  }

 private:
  Floats scales_[Vectors];
  Floats biases_[Vectors];
  const LayerJob& job_;
  int channel_;
};

// An instruction set that sums in 16 bits on its way to 32, for a layer whose weights let it put
// off widening for a whole chain (see chain_reach).
template <class Isa>
struct Chained : Isa {};

template <class Isa>
inline constexpr int kGroupsPerStep = 1;
template <class Isa>
inline constexpr int kGroupsPerStep<Chained<Isa>> = kChain / kGroup;

// Adds one step's products to `sums`. inputs(pixel, group) and weights(vector, group) load them.
template <class Isa, int Pixels, int Vectors, class Inputs, class Weights>
[[gnu::always_inline]] inline void multiply(typename Isa::Ints (&sums)[Pixels][Vectors],
                                            Inputs inputs, Weights weights) {
  const auto add_group = [&](auto& to, int group) {
#pragma GCC unroll 16
    for (int p = 0; p < Pixels; ++p) {
      const auto four = broadcast<Isa>(inputs(p, group));
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) to[p][v] = Isa::dot(to[p][v], four, weights(v, group));
    }
  };
  if constexpr (kGroupsPerStep<Isa> == 1) {
    add_group(sums, 0);
  } else {
    typename Isa::Shorts narrow[Pixels][Vectors] = {};
#pragma GCC unroll 16
    for (int group = 0; group < kGroupsPerStep<Isa>; ++group) add_group(narrow, group);
#pragma GCC unroll 16
    for (int p = 0; p < Pixels; ++p) {
#pragma GCC unroll 16
      for (int v = 0; v < Vectors; ++v) sums[p][v] += Isa::widen(narrow[p][v]);
    }
  }
}

template <class Isa, bool ToBytes, int Pixels, int Vectors>
[[gnu::always_inline]] inline void run_tile(const LayerJob& job,
                                            const TilePixels<Isa, Pixels>& pixels, int channel) {
  using Ints = typename Isa::Ints;
  constexpr int kGroups = kGroupsPerStep<Isa>;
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
    multiply<Isa>(
        sums, [&](int p, std::ptrdiff_t group) { return pixels.inputs[p] + at + group * kGroup; },
        [&](int v, int group) {
          return load<Isa, Ints>(weights + channel_bytes * v * Isa::kLanes + group * sizeof(Ints));
        });
    at += std::ptrdiff_t{kGroups} * kGroup;
    if ((left_in_row -= kGroups) == 0) {
      left_in_row = job.groups_per_row;
      at += to_next_row;
    }
    weights += kGroups * sizeof(Ints);
  } while (weights != end);

  const Finisher<Isa, ToBytes, Vectors> finish(job, channel);
#pragma GCC unroll 16
  for (int p = 0; p < Pixels; ++p) finish(sums[p], pixels.outputs[p]);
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
template <class Isa>
bool is_shallow(const LayerJob& job) {
  return Isa::kLanes >= 8 && job.kernel_rows == kShallowRows && job.groups_per_row == 1;
}

template <class Isa, bool ToBytes>
void run_shallow_layer(const LayerJob job) {
  using Ints = typename Isa::Ints;
  constexpr int kVectors = kChannelBlock / Isa::kLanes;
  for (int channel = 0; channel < job.channels; channel += kChannelBlock) {
    Ints weights[kVectors][kShallowRows];
    __builtin_memcpy(weights, job.weights + channel * kShallowRows * kGroup, sizeof weights);
    const Finisher<Isa, ToBytes, kVectors> finish(job, channel);
    for (std::ptrdiff_t y = 0; y < job.height; ++y) {
      const std::uint8_t* input = job.input + y * job.stride * job.input_row_bytes;
      std::ptrdiff_t output = y * job.output_row_values;
#pragma GCC unroll 2
      for (int x = 0; x < job.width; ++x) {
        Ints sums[1][kVectors] = {};
        for (std::ptrdiff_t row = 0; row < kShallowRows; row += kGroupsPerStep<Isa>) {
          multiply<Isa>(
              sums, [&](int, int group) { return input + (row + group) * job.input_row_bytes; },
              [&](int v, int group) { return weights[v][row + group]; });
        }
        finish(sums[0], output);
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
  if (is_shallow<Isa>(job)) {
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
  if constexpr (requires(typename Isa::Shorts narrow) { Isa::widen(narrow); }) {
    const bool are_whole = is_shallow<Isa>(job) || job.groups_per_row * kGroup % kChain == 0;
    if (job.chains_fit && are_whole) return run_layer_to<Chained<Isa>, true>(job);
  }
  job.bytes != nullptr ? run_layer_to<Isa, true>(job) : run_layer_to<Isa, false>(job);
}

}  // namespace freckle::kernels
