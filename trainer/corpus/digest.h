// Names stored work by all of the data that it came from.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "trainer/data/face_set.h"
#include "trainer/data/stable_hash.h"

namespace freckle::train {

class Digest {
 public:
  // Of types without padding.
  template <class... T>
  void add_value(const T&... values) {
    ((hash_ = hash_bytes<T>({&values, 1}, hash_)), ...);
  }

  void add(std::string_view text) { hash_ = stable_hash(text, hash_); }

  // The standard library's hash is several times as fast, and renders fill gigabytes.
  void add(const GreyImage& image) {
    const auto [known, is_new] = images_.try_emplace(&image);
    if (is_new) {
      known->second = std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size()});
    }
    add_value(image.width, known->second);
  }

  void add(const LabelledFace& face) {
    add(*face.image);
    add_value(face.keypoints, face.pupils, face.axes.value_or(Axes{}), face.values);
    hash_ = hash_bytes<Point>(face.landmarks, hash_);
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  std::uint64_t hash_ = 0;
  std::unordered_map<const GreyImage*, std::size_t> images_;
};

}  // namespace freckle::train
