// A hash that is the same on every platform, unlike std::hash. It is no defence against an
// attacker.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace freckle::train {

// FNV-1a, then SplitMix64's finaliser, without which similar names would sort near each other.
inline std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0) {
  std::uint64_t hash = 0xcbf29ce484222325 + seed * 0x9e3779b97f4a7c15;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

template <class T>
std::uint64_t hash_bytes(std::span<const T> values, std::uint64_t seed = 0) {
  return stable_hash({reinterpret_cast<const char*>(values.data()), values.size_bytes()}, seed);
}

}  // namespace freckle::train
