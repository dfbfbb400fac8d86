// A morphable head, in centimetres: x to the subject's left, y up and z forward. The renderer's
// lengths assume ICT-FaceKit's origin, which puts the eyes at (+-3.1, 3.6, 9.5).
#pragma once

#include <filesystem>

#include "freckle/expression.h"
#include "freckle/landmarks.h"
#include "trainer/render/mesh.h"

namespace freckle::train {

enum Side : int { kLeft, kRight };
inline constexpr std::array kSides = {kLeft, kRight};
constexpr float sign_of(Side side) { return side == kLeft ? 1 : -1; }

// Blendshapes come in pairs, the left one first.
constexpr Blendshape on_side(Blendshape left, Side side) {
  return static_cast<Blendshape>(static_cast<int>(left) + static_cast<int>(side));
}

// The weights that make one head of the model.
struct Morph {
  std::vector<float> identity;  // In standard deviations.
  Expression expression{};
};

class Head {
 public:
  enum Part : int { kSkin, kMouthSocket, kEyeSockets, kGumsAndTongue, kTeeth, kPartCount };

  // Reads what scripts/make-head writes. Throws Error, which names the file and the cause.
  static Head load(const std::filesystem::path& file);

  [[nodiscard]] Vertices shaped(const Morph& morph) const;

  Vertices rest;
  std::array<Triangles, kPartCount> parts;
  std::vector<Vertices> identities;                    // Offsets from `rest`.
  std::array<Vertices, kBlendshapeCount> blendshapes;  // Likewise. Empty where the head has none.
  std::array<int, kLandmarkCount> landmarks{};         // Vertices.

  // Each eyeball is a sphere, given by two vertices that belong to no triangle.
  struct Eyeball {
    int centre = 0;
    int rim = 0;
  };
  std::array<Eyeball, 2> eyeballs;
};

void add_offsets(Vertices& vertices, float weight, const Vertices& offsets);

}  // namespace freckle::train
