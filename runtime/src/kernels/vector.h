// The vocabulary of the kernel templates.
//
// Every kernel is a template over an `Isa` that is private to one source file. So no function is
// shared between files with different -m flags, and the linker cannot hand wide instructions to a
// narrow path. For the same reason kernels call no inline function from the standard library.
//
// An Isa derives from Vectors, and adds:
//   kTilePixels, kTileVectors   the tile of sums that fits its registers
//   kSplitsGroups               see Kernels
//   broadcast(inputs)           only if it splits groups: four activations, ready for dot()
//   dot(sums, inputs, weights)  adds four products to each lane; `inputs` are bytes up to 127
//   widen(shorts)               optional: adds each lane's halves, for a dot() that sums in Shorts
//   load_quartets(words, at)    lanes 4i to 4i + 3 get the four words from words[at[4i]]
//   store_bytes(out, floats)    a byte for each lane, rounded down into 0..127; NaN gives 0
//   Strided(step)(bytes)        lane i gets the four bytes at i x step; reads within kSlack of them
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace freckle::kernels {

inline constexpr int kSlack = 64;

template <int Lanes>
struct Vectors {
  static constexpr int kLanes = Lanes;
  // GCC ignores a dependent vector_size in an alias declaration.
  // NOLINTBEGIN(modernize-use-using)
  typedef std::int32_t Ints __attribute__((vector_size(4 * Lanes)));
  typedef std::uint32_t Words __attribute__((vector_size(4 * Lanes)));
  typedef std::int16_t Shorts __attribute__((vector_size(4 * Lanes)));
  typedef std::uint8_t Bytes __attribute__((vector_size(4 * Lanes)));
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

// Four activations in every lane, ready for dot().
template <class Isa>
auto broadcast(const std::uint8_t* inputs) {
  if constexpr (Isa::kSplitsGroups) {
    return Isa::broadcast(inputs);
  } else {
    return typename Isa::Words{} + load<Isa, std::uint32_t>(inputs);
  }
}

// For scalars and vectors. NaN becomes `low`.
template <class Isa, class T>
T clamp(T value, T low, T high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

// Calls body(i) for every i below `count`, a vector at a time. The last vector overlaps the one
// before, which spares a short row its slow scalar tail, so `body` must bear being repeated,
// and must not read what it writes.
template <class Isa, class Body>
[[gnu::always_inline]] inline void for_each_index(int count, Body body) {
  if (count < Isa::kLanes) {
    for (int i = 0; i < count; ++i) body(i);
    return;
  }
  for (std::ptrdiff_t next = 0; next < count; next += Isa::kLanes) {
    const std::ptrdiff_t first = next < count - Isa::kLanes ? next : count - Isa::kLanes;
#pragma omp simd
    for (int lane = 0; lane < Isa::kLanes; ++lane) body(first + lane);
  }
}

// In each quartet of lanes, interleaves runs of `Run` lanes from one half of `a` and of `b`.
template <class Isa, int Run, int Half, std::size_t... Lane>
typename Isa::Words interleave(typename Isa::Words a, typename Isa::Words b,
                               std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b,
                                 (Lane / 4 * 4 + 2 * Half + (Run == 1 ? Lane % 4 / 2 : Lane % 2) +
                                  Lane / Run % 2 * Isa::kLanes)...);
}

// Transposes each block of four vectors by four lanes.
template <class Isa>
void transpose_quartets(typename Isa::Words (&rows)[4]) {
  constexpr auto kLanes = std::make_index_sequence<Isa::kLanes>{};
  const auto upper_left = interleave<Isa, 1, 0>(rows[0], rows[1], kLanes);
  const auto upper_right = interleave<Isa, 1, 1>(rows[0], rows[1], kLanes);
  const auto lower_left = interleave<Isa, 1, 0>(rows[2], rows[3], kLanes);
  const auto lower_right = interleave<Isa, 1, 1>(rows[2], rows[3], kLanes);
  rows[0] = interleave<Isa, 2, 0>(upper_left, lower_left, kLanes);
  rows[1] = interleave<Isa, 2, 1>(upper_left, lower_left, kLanes);
  rows[2] = interleave<Isa, 2, 0>(upper_right, lower_right, kLanes);
  rows[3] = interleave<Isa, 2, 1>(upper_right, lower_right, kLanes);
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
