// The vocabulary of the kernel templates.
//
// Every kernel is a template over an `Isa` that is private to one source file. So no function is
// shared between files with different -m flags, and the linker cannot hand wide instructions to a
// narrow path. For the same reason kernels call no inline function from the standard library.
//
// An Isa derives from Vectors, and adds:
//   kTilePixels, kTileVectors   the tile of sums that fits its registers
//   kSplitsGroups               see Kernels
//   broadcast(inputs)           four activations, ready for dot()
//   dot(sums, inputs, weights)  adds four products to each lane
//   store_bytes(out, floats)    a byte for each lane, rounded down into 0..127; NaN gives 0
//   Strided(step)(bytes)        lane i gets the four bytes at i x step; reads within kSlack of them
#pragma once

#include <cstddef>
#include <cstdint>

namespace freckle::kernels {

inline constexpr int kSlack = 64;

template <int Lanes>
struct Vectors {
  static constexpr int kLanes = Lanes;
  // GCC ignores a dependent vector_size in an alias declaration.
  // NOLINTBEGIN(modernize-use-using)
  typedef std::int32_t Ints __attribute__((vector_size(4 * Lanes)));
  typedef std::uint32_t Words __attribute__((vector_size(4 * Lanes)));
  typedef float Floats __attribute__((vector_size(4 * Lanes)));
  // NOLINTEND(modernize-use-using)
};

template <class Isa, class T>
T load(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class Isa, class T>
void store(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

// For scalars and vectors. NaN becomes `low`.
template <class Isa, class T>
T clamp(T value, T low, T high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

// Calls body(i) for every i below `count`, a vector at a time. The last vector overlaps the one
// before, which spares a short row its slow scalar tail, so `body` must bear being repeated.
template <class Isa, class Body>
[[gnu::always_inline]] inline void for_each_index(int count, Body body) {
  if (count < Isa::kLanes) {
    for (int i = 0; i < count; ++i) body(i);
    return;
  }
  for (std::ptrdiff_t next = 0; next < count; next += Isa::kLanes) {
    const std::ptrdiff_t first = next < count - Isa::kLanes ? next : count - Isa::kLanes;
#pragma GCC unroll 1
    for (int lane = 0; lane < Isa::kLanes; ++lane) body(first + lane);
  }
}

// For a step that no shuffle covers.
template <class Isa>
typename Isa::Words load_lane_by_lane(const std::uint8_t* bytes, int step) {
  typename Isa::Words words{};
  for (int lane = 0; lane < Isa::kLanes; ++lane, bytes += step) {
    words[lane] = load<Isa, std::uint32_t>(bytes);
  }
  return words;
}

// The shuffle that gives lane i the four bytes at (i mod period) x step.
template <class Isa>
typename Isa::Words strided_shuffle(int step, int period) {
  typename Isa::Words indices{};
  for (int lane = 0; lane < Isa::kLanes; ++lane) {
    indices[lane] = 0x03020100U + 0x01010101U * static_cast<std::uint32_t>(lane % period * step);
  }
  return indices;
}

}  // namespace freckle::kernels
