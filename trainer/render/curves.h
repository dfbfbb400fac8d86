// The small functions from which shapes and textures are built.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "trainer/maths/random.h"

namespace freckle::train {

inline constexpr float kHalfTurn = std::numbers::pi_v<float>;

constexpr float square(float x) { return x * x; }
constexpr float clamp01(float x) { return std::min(std::max(x, 0.0F), 1.0F); }

template <class T>
constexpr T mix(T from, T to, float share) {
  return from + share * (to - from);
}

// Rises smoothly from 0 at `zero` to 1 at `one`, whichever is the greater.
constexpr float ramp(float x, float zero, float one) {
  const float t = clamp01((x - zero) / (one - zero));
  return t * t * (3 - 2 * t);
}

// 1 at 0, falling smoothly to 0 at `reach` on either side.
constexpr float bell(float x, float reach) { return square(clamp01(1 - square(x / reach))); }

// Nearly normal, and never beyond 3 deviations.
inline float normal(Random& random, float mean, float deviation) {
  return mean + deviation * (random.within(1) + random.within(1) + random.within(1));
}

inline float log_uniform(Random& random, float low, float high) {
  return low * std::pow(high / low, random.uniform());
}

inline int whole_number(Random& random, int low, int high) {
  return low + static_cast<int>(random.next() % (high - low + 1));
}

inline float either_sign(Random& random) { return random.chance(0.5F) ? 1 : -1; }

// Value noise from -1 to 1, with features one unit wide.
class Noise {
 public:
  explicit Noise(Random& random) : seed_(static_cast<std::uint32_t>(random.next())) {}

  float operator()(float x, float y) const {
    const float left = std::floor(x);
    const float top = std::floor(y);
    const std::uint32_t corner =
        seed_ + kAcross * static_cast<int>(left) + kDown * static_cast<int>(top);
    return mix(mix(lattice(corner), lattice(corner + kAcross), x - left),
               mix(lattice(corner + kDown), lattice(corner + kAcross + kDown), x - left), y - top);
  }

 private:
  static constexpr std::uint32_t kAcross = 0x9E3779B1;
  static constexpr std::uint32_t kDown = 0x85EBCA77;

  static float lattice(std::uint32_t key) {
    return 0x1p-31F *
           static_cast<float>(static_cast<std::int32_t>((key ^ key >> 15) * 0x2C1B3C6DU));
  }

  std::uint32_t seed_;
};

}  // namespace freckle::train
