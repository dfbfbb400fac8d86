// From luma to a network's input. These are plain loops for the compiler to vectorise; each fixes
// the order of its sums, so that every vector width gives the same bits.
#pragma once

#include "freckle/model_spec.h"
#include "kernels/kernels.h"
#include "kernels/vector.h"

namespace freckle::kernels {

// Sums term(value) in 16 interleaved parts. `term` takes scalars and vectors.
template <class Isa, class Term>
float sum_of(const float* values, int count, Term term) {
  using Floats = typename Isa::Floats;
  constexpr int kParts = 16;
  Floats parts[kParts / Isa::kLanes] = {};
  int i = 0;
  while (i + kParts <= count) {
    for (Floats& part : parts) {
      part += term(load<Isa, Floats>(values + i));
      i += Isa::kLanes;
    }
  }
  float sum = 0;
  for (int part = 0; part < kParts; ++part) sum += parts[part / Isa::kLanes][part % Isa::kLanes];
  for (; i < count; ++i) sum += term(values[i]);
  return sum;
}

template <class Isa>
void normalise(float* values, int count) {
  constexpr float kLeastVariance = 0.01F;  // Keeps a blank crop finite.
  const auto size = static_cast<float>(count);
  const float mean = sum_of<Isa>(values, count, [](auto v) { return v; }) / size;
  const float variance =
      sum_of<Isa>(values, count, [mean](auto v) { return (v - mean) * (v - mean); }) / size;
  const float gain = 1 / __builtin_sqrtf(variance > kLeastVariance ? variance : kLeastVariance);
  for (int i = 0; i < count; ++i) values[i] = (values[i] - mean) * gain;
}

// Several rows go through each half at once: a sum that is read back at another alignment as soon
// as it is stored stalls the core.
template <class Isa>
void normalise_locally(const float* values, int width, int height, float* scratch, float* out) {
  constexpr float kNoiseVariance =
      9;  // Keeps sensor noise on a flat wall from looking like detail.
  constexpr float kPerArea = 1.0F / (kContrastWindow * kContrastWindow);
  const std::ptrdiff_t stride = width;
  const int out_width = width - kContrastWindow + 1;
  float* column_sums = scratch;
  float* column_squares = scratch + kContrastRows * stride;
  for (int left = height - kContrastWindow + 1; left > 0; left -= kContrastRows) {
    const int rows = clamp<Isa>(left, 0, int{kContrastRows});
    for_each_index<Isa>(rows * width, [&](std::ptrdiff_t at) {
      float sum = values[at];
      float squares = sum * sum;
      for (int i = 1; i < kContrastWindow; ++i) {
        sum += values[at + i * stride];
        squares += values[at + i * stride] * values[at + i * stride];
      }
      column_sums[at] = sum;
      column_squares[at] = squares;
    });
    for (int y = 0; y < rows; ++y, values += stride, out += out_width) {
      const float* middle = values + kContrastWindow / 2 * (stride + 1);
      for_each_index<Isa>(out_width, [&](std::ptrdiff_t x) {
        const std::ptrdiff_t at = y * stride + x;
        float sum = column_sums[at];
        float squares = column_squares[at];
        for (int i = 1; i < kContrastWindow; ++i) {
          sum += column_sums[at + i];
          squares += column_squares[at + i];
        }
        const float mean = sum * kPerArea;
        out[x] =
            (middle[x] - mean) / __builtin_sqrtf(squares * kPerArea - mean * mean + kNoiseVariance);
      });
    }
  }
}

template <class Isa>
void quantise(const float* values, int width, int height, float scale, std::uint8_t* out,
              int out_stride) {
  using Floats = typename Isa::Floats;
  const auto level = [scale](auto value) { return value * scale + (kInputZeroPoint + 0.5F); };
  for (int y = 0; y < height; ++y, values += width, out += out_stride) {
    if (width < Isa::kLanes) {
      for (int x = 0; x < width; ++x) {
        out[x] = static_cast<std::uint8_t>(clamp<Isa, float>(level(values[x]), 0, kMaxActivation));
      }
      continue;
    }
    for (int next = 0; next < width; next += Isa::kLanes) {
      const int x = clamp<Isa>(next, 0, width - Isa::kLanes);
      Isa::store_bytes(out + x, level(load<Isa, Floats>(values + x)));
    }
  }
}

}  // namespace freckle::kernels
