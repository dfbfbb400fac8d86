// An egg with eyes, in the file format of the renderer's head.
#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "trainer/render/curves.h"
#include "trainer/render/head.h"

namespace freckle::train {

class ToyHead {
 public:
  ToyHead() {
    for (int i = 0; i < kRows * kColumns; ++i) {
      const int row = i / kColumns;
      const float down = kHalfTurn * (row + 0.1F) / (kRows - 0.8F);
      const float round = kHalfTurn * (2.0F * (i % kColumns) / (kColumns - 1) - 1);
      vertices.push_back({8 * std::sin(down) * std::sin(round), 2 + 12 * std::cos(down),
                          1 + 9.5F * std::sin(down) * std::cos(round)});
    }
    for (const float x : {1.6F, 4.6F, -4.6F, -1.6F}) vertices.push_back({x, 3.6F, 8.4F});
    for (int k = 0; k < kLandmarkCount; ++k) {
      landmarks.push_back(static_cast<int>(vertices.size()));
      const bool is_left = place_of(k).x > 0 || kMirroredLandmark[k] == k;
      vertices.push_back(on_egg(place_of(is_left ? k : kMirroredLandmark[k]), is_left ? 1 : -1));
    }
    for (int k = 28; k < 36; ++k) vertices[landmarks[k]].z += k < 31 ? 0.8F * (k - 27) : 1;
  }

  [[nodiscard]] std::string bytes() const {
    nlohmann::json header;
    std::string data;
    const auto add = [&](const char* name, const char* type, const auto& values) {
      const std::size_t size = values.size() * sizeof values[0];
      header[name] = {{"dtype", type}, {"data_offsets", {data.size(), data.size() + size}}};
      data.append(reinterpret_cast<const char*>(values.data()), size);
    };
    Vertices widening;
    for (const Vector3 vertex : vertices) widening.push_back({0.02F * vertex.x, 0, 0});
    add("vertices", "F32", vertices);
    add("triangles", "I32", grid_triangles(kColumns, kRows));
    add("landmarks", "I32", landmarks);
    add("identity", "F32", widening);
    add("expressions", "F32", expressions());
    const int skin = kRows * kColumns;
    nlohmann::json parts = {{"face", {0, skin}},
                            {"left_sclera", {skin, skin + 2}},
                            {"right_sclera", {skin + 2, skin + 4}}};
    for (const char* name : {"head", "mouth_socket", "eye_sockets", "gums_and_tongue", "teeth"})
      parts[name] = {0, 0};
    header["__metadata__"] = {
        {"parts", parts.dump()},
        {"expressions",
         R"(["eyeBlink_L", "eyeBlink_R", "jawOpen", "browInnerUp_L", "browInnerUp_R"])"}};
    const std::string text = header.dump();
    const std::uint64_t length = text.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
  }

  Vertices vertices;
  std::vector<int> landmarks;

 private:
  static constexpr int kColumns = 41;
  static constexpr int kRows = 31;

  // Of a landmark on the subject's left or in the middle. Zero for the others.
  static Point place_of(int k) {
    const auto oval = [](Point centre, Point size, float turns) {
      return centre + Point{size.x * std::cos(2 * kHalfTurn * turns),
                            size.y * std::sin(2 * kHalfTurn * turns)};
    };
    if (k >= 8 && k < 17) return oval({0, 3}, {7.4F, 10.8F}, (k - 16) / 32.0F);
    if (k >= 22 && k < 27) return {1.2F + 1.15F * (k - 22), 5.6F};
    if (k >= 27 && k < 31) return {0, 3.7F - 1.1F * (k - 27)};
    if (k >= 33 && k < 36) return {0.6F * (k - 33), -1.1F};
    if (k >= 42 && k < 48) return oval({3.1F, 3.6F}, {1.3F, 0.46F}, (45 - k) / 6.0F);
    if (k >= 51 && k < 58) return oval({0, -3.4F}, {2.5F, 0.9F}, (54 - k) / 12.0F);
    if (k >= 62 && k < 67) return oval({0, -3.4F}, {2.1F, 0.05F}, (64 - k) / 8.0F);
    return {};
  }

  static Vector3 on_egg(Point p, float side) {
    return {side * p.x, p.y, 1 + 9.5F * std::sqrt(1 - square(p.x / 8) - square((p.y - 2) / 12))};
  }

  [[nodiscard]] Vertices expressions() const {
    Vertices offsets;
    const auto add = [&](std::initializer_list<int> moved, float rise) {
      const std::size_t first = offsets.size();
      offsets.resize(first + vertices.size());
      for (const int k : moved) offsets[first + landmarks[k]].y = rise;
    };
    add({43, 44}, -0.8F);
    add({37, 38}, -0.8F);
    add({55, 56, 57, 58, 59, 65, 66, 67}, -3);
    add({22}, 0.5F);
    add({21}, 0.5F);
    return offsets;
  }
};

}  // namespace freckle::train
