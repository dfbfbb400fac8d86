// A hash that is the same on every platform, unlike std::hash. It is no defence against an
// attacker. Stored checksums, holdouts and checkpoints all depend on its values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace freckle {

inline std::uint64_t fnv1a(std::span<const std::byte> bytes, std::uint64_t offset = 0) {
  std::uint64_t hash = 0xCBF29CE484222325 + offset;
  for (const std::byte byte : bytes) {
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  }
  return hash;
}

}  // namespace freckle
