// Small helpers for sizing buffers and bounding numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace freckle {

inline constexpr std::size_t kCacheLine = 64;

constexpr int round_up(int value, int step) { return (value + step - 1) / step * step; }

// As std::clamp, but NaN becomes `low`.
inline float clamp_finite(float value, float low, float high) {
  return value > low ? (value < high ? value : high) : low;
}

// Scratch only grows, so steady work never allocates.
template <class Vector>
auto* grow(Vector& scratch, std::size_t size, typename Vector::value_type fill = {}) {
  if (scratch.size() < size) scratch.resize(size, fill);
  return scratch.data();
}

// A vector load that straddles two cache lines costs two loads.
template <class T>
T* align_to_cache_line(T* pointer) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it turns bytes into elements.
  return pointer + -reinterpret_cast<std::uintptr_t>(pointer) % kCacheLine / sizeof(T);
}

template <class T>
struct CacheLineAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(CacheLineAllocator<Other> /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* pointer, std::size_t /*count*/) {
    ::operator delete (pointer, std::align_val_t{kCacheLine});
  }
  friend bool operator==(CacheLineAllocator, CacheLineAllocator) = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace freckle
