// Random numbers that follow from a seed and a path, such as epoch, step and example. Nothing has
// to be saved to resume a run, and no result depends on which thread drew it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace freckle::train {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // An independent stream. The same branch gives the same one until this stream is drawn from.
  [[nodiscard]] Random fork(std::uint64_t branch) const {
    return Random(Random(state_ ^ Random(branch).next()).next());
  }

  // SplitMix64.
  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  float uniform(float low = 0, float high = 1) {
    return low + (high - low) * 0x1p-24F * static_cast<float>(next() >> 40);
  }
  float within(float reach) { return uniform(-reach, reach); }
  bool chance(float probability) { return uniform() < probability; }

  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[next() % items.size()];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[next() % i]);
  }

  // Vectorised. Uniform values lie strictly between 0 and 1.
  void fill_uniform(std::span<float> values);
  void fill_normal(std::span<float> values);

 private:
  std::uint64_t state_;
};

}  // namespace freckle::train
