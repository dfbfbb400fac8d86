// The int8 matrix kernel, tiled once for every instruction set.
#pragma once

#include "freckle/model_spec.h"
#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

// Where each pixel of a tile reads and writes.
template <class Isa, int Pixels>
struct TilePixels {
  const std::uint8_t* inputs[Pixels];
  int outputs[Pixels];
};

template <class Isa, bool ToBytes>
void finish(const LayerJob& job, typename Isa::Ints sums, int channel, int output) {
  using Floats = typename Isa::Floats;
  const Floats values =
      __builtin_convertvector(sums, Floats) * load<Isa, Floats>(job.scales + channel) +
      load<Isa, Floats>(job.biases + channel);
  if constexpr (ToBytes) {
    // Truncation, because 32-bit NEON has no other rounding. The bias includes the half.
    const Floats clamped = clamp<Isa>(values, Floats{}, Floats{} + kMaxActivation);
    Isa::store_bytes(job.bytes + output + channel,
                     __builtin_convertvector(clamped, typename Isa::Ints));
  } else {
    store<Isa>(job.floats + output + channel, values);
  }
}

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
  for (int p = 0; p < Pixels; ++p) {
#pragma GCC unroll 16
    for (int v = 0; v < Vectors; ++v) {
      finish<Isa, ToBytes>(job, sums[p][v], channel + v * Isa::kLanes, pixels.outputs[p]);
    }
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

template <class Isa, bool ToBytes>
void run_layer_to(const LayerJob& job) {
  const int pixels = job.height * job.width;
  if (pixels == 1) {
    run_tiles<Isa, ToBytes, 1, 4>(job);
  } else if (pixels <= Isa::kTilePixels / 2) {
    run_tiles<Isa, ToBytes, Isa::kTilePixels / 2, Isa::kTileVectors>(job);
  } else {
    run_tiles<Isa, ToBytes, Isa::kTilePixels, Isa::kTileVectors>(job);
  }
}

template <class Isa>
void run_layer(const LayerJob& job) {
  job.bytes != nullptr ? run_layer_to<Isa, true>(job) : run_layer_to<Isa, false>(job);
}

}  // namespace freckle::kernels
