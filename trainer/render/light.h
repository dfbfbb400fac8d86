// A key light that casts shadows, and the softer light of the surroundings.
#pragma once

#include "trainer/render/sheet.h"
#include "trainer/render/subject.h"

namespace freckle::train {

struct Shading {
  float diffuse = 0;   // Multiplies the reflectance.
  float specular = 0;  // Multiplies the gloss.
};

class Light {
 public:
  // Exposed for the subject's face, as a camera would, so that 1 is white.
  Light(const Sitter& subject, std::span<const Sheet> sheets, Random& random);

  [[nodiscard]] Shading at(Vector3 point, Vector3 normal) const;

  // The mean diffuse light on the face.
  [[nodiscard]] float level() const { return level_; }
  [[nodiscard]] bool is_from_behind() const { return dot(key_, view_) < -0.2F; }
  [[nodiscard]] Vector3 halfway() const { return halfway_; }

 private:
  void cast_shadows(const Sitter& subject, std::span<const Sheet> sheets);
  void expose(const Sitter& subject, Random& random);
  [[nodiscard]] float unshadowed(Vector3 point) const;

  Vector3 view_;
  Vector3 key_;      // Towards it.
  Vector3 halfway_;  // The normal that mirrors the key into the camera.
  Vector3 sky_;      // Towards the brighter surroundings, and longer the more they differ.
  float key_strength_ = 0;
  float ambient_strength_ = 1;
  float softness_ = 0;
  float dapple_ = 0;  // The depth of shadows from things out of view.
  float level_ = 1;
  Noise noise_;
  Camera lamp_;
  std::vector<float> nearest_to_lamp_;
};

}  // namespace freckle::train
