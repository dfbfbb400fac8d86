// Seeded hashes that are the same on every platform.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "fnv1a.h"

namespace freckle::train {

// FNV-1a, then SplitMix64's finaliser, without which similar names would sort near each other.
inline std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0) {
  std::uint64_t hash = fnv1a(std::as_bytes(std::span(text)), seed * 0x9e3779b97f4a7c15);
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

template <class T>
std::uint64_t hash_bytes(std::span<const T> values, std::uint64_t seed = 0) {
  return stable_hash({reinterpret_cast<const char*>(values.data()), values.size_bytes()}, seed);
}

}  // namespace freckle::train
