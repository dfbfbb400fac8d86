#include "trainer/maths/random.h"

#include <algorithm>
#include <numbers>

#include "trainer/maths/matrix.h"

namespace freckle::train {

void Random::fill_uniform(std::span<float> values) {
  const std::uint64_t key = next();
  const auto start = static_cast<std::uint32_t>(key);
  const auto salt = static_cast<std::uint32_t>(key >> 32);
  const auto count = static_cast<int>(values.size());
  for (int i = 0; i < count; ++i) {
    // A 32-bit hash of the index, since vectors multiply 64 bits slowly.
    std::uint32_t z = start + 0x9E3779B9U * i;
    z = (z ^ z >> 16) * 0x85EBCA6BU ^ salt;
    z = (z ^ z >> 13) * 0xC2B2AE35U;
    values[i] = 0x1p-23F * (static_cast<float>(static_cast<int>((z ^ z >> 16) >> 9)) + 0.5F);
  }
}

// Box and Muller's transform.
void Random::fill_normal(std::span<float> values) {
  Row radius(values.size());
  Row turn(values.size());
  fill_uniform(span_of(radius));
  fill_uniform(span_of(turn));
  radius = (-2 * radius.log()).sqrt() * (2 * std::numbers::pi_v<float> * turn).cos();
  std::copy(radius.begin(), radius.end(), values.begin());
}

}  // namespace freckle::train
