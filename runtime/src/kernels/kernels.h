// The inner loops, as one table of functions for each instruction set. Jobs are plain data, and
// are trusted: network.cpp, sampler.cpp and pyramid_finder.cpp prepare them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "freckle/geometry.h"
#include "freckle/kernel_path.h"

namespace freckle {

inline constexpr int kChannelBlock = 16;  // Output channels are padded to a multiple of this.
inline constexpr int kGroup = 4;          // Inputs that one 32-bit lane multiplies at a time.
inline constexpr int kChain = 16;         // Inputs that may be summed in 16 bits: see chain_reach.

// One int8 layer. Activations are ordered [row][column][channel], so each row of the kernel meets
// one run of bytes, and no patches need copying.
struct LayerJob {
  const std::uint8_t* input;  // From 0 to 127. Includes the padding.
  int input_row_bytes;
  int input_pixel_bytes;
  int stride;
  int kernel_rows;
  int groups_per_row;
  bool chains_fit;             // None of a unit's chains of weights reaches beyond kMostChainReach.
  const std::int8_t* weights;  // [output / lanes][kernel row][group][lanes x kGroup]
  const float* scales;
  const float* biases;
  int height;  // Of the output.
  int width;
  int channels;
  int output_row_values;
  std::uint8_t* bytes;  // Either this, which is rounded down and clamped to 0..127,
  float* floats;        // or this.
};

// Cells are stored less this, as signed bytes, which every path's dot product can multiply.
inline constexpr int kMiddleGrey = 128;

// Shrinks part of an image to cells of luma. A cell wider than a pixel is the mean of 2x2 taps.
struct ReduceJob {
  const std::uint8_t* first_tap;
  const std::uint8_t* image_end;
  std::ptrdiff_t stride;
  int pixel_bytes;
  int cell_size;     // Pixels: a power of two.
  int first_weight;  // For colour, the shares of 256 of a pixel's first and third bytes;
  int third_weight;  // otherwise 0.
  int width;         // Cells.
  int height;
  // Each word holds a cell and the three below it, so a 4x4 patch is 16 neighbouring bytes. The
  // three rows before this pointer are scratch.
  std::uint32_t* columns;
  int columns_stride;
};

inline constexpr int kSubcell = 64;  // Fixed-point steps in a cell.

// Averages squares of 1 to 3 cells a side, with fractional edges.
struct AverageJob {
  const std::uint32_t* columns;
  int columns_stride;
  const Point* offsets;  // A square's centre is its row's origin plus its column's offset.
  int width;
  const Point* origins;
  int height;
  bool is_upright;  // Offsets have no y, and origins share their x.
  float scale;      // A square's top left corner, in subcells, is scale x centre + offset,
  Point offset;
  Point limit;             // clamped between 0 and this.
  int side;                // Subcells.
  std::uint32_t* scratch;  // Twice as long as the squares and kChannelBlock together.
  float* means;
};

inline constexpr int kContrastWindow = 7;
inline constexpr int kContrastRows = 8;  // Normalised at a time.

struct Kernels {
  int lanes;
  // Whether a vector of weights holds inputs 0 and 1 of all its lanes, then inputs 2 and 3.
  bool splits_groups;

  void (*run_layer)(const LayerJob& job);
  void (*reduce)(const ReduceJob& job);
  void (*average)(const AverageJob& job);
  void (*normalise)(float* values, int count);
  // The output is kContrastWindow - 1 smaller each way. `scratch` holds 2 x kContrastRows rows.
  void (*normalise_locally)(const float* values, int width, int height, float* scratch, float* out);
  void (*quantise)(const float* values, int width, int height, float scale, std::uint8_t* out,
                   int out_stride);
};

const Kernels& kernels_for(KernelPath path);

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvxVnniKernels;
extern const Kernels kAvx512VnniKernels;
extern const Kernels kNeonKernels;
extern const Kernels kNeonDotKernels;
extern const Kernels kWasmKernels;
extern const Kernels kWasmDotKernels;

}  // namespace freckle
