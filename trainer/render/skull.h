// The dome of the head, over which hair and headwear are draped.
#pragma once

#include "trainer/render/sheet.h"
#include "trainer/render/subject.h"

namespace freckle::train {

// A sheet that follows the skull from its crown to the brows' height, and hangs from there.
struct Drape {
  // Centimetres inside the hem, at an azimuth and a height.
  std::function<float(float azimuth, float y)> inside;
  float thickness = 0;      // Between it and the skull.
  float hem_thickness = 0;  // The same at the hem.
  float lumpiness = 0;      // As a share of the thickness.
  float taper = 0;          // The share of its radius that it loses with each centimetre of fall.
};

class Skull {
 public:
  static constexpr Vector3 kCentre{0, 5.6F, 1};

  explicit Skull(const Head& head);

  [[nodiscard]] Sheet drape(const Sitter& subject, const Drape& drape, Random& random) const;

 private:
  std::vector<int> vertices_;  // The one that lies under each point of the dome.
};

}  // namespace freckle::train
