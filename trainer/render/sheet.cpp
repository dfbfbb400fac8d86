#include "trainer/render/sheet.h"

namespace freckle::train {

Texture make_cloth(Random& random) {
  const float ground =
      random.chance(0.4F) ? random.uniform(0.3F, 0.85F) : log_uniform(random, 0.01F, 0.3F);
  const float ink = log_uniform(random, 0.02F, 0.85F);
  const float scale = log_uniform(random, 0.4F, 2);
  const float folds = random.uniform(0.05F, 0.45F);
  const int pattern = whole_number(random, 0, 12);
  const Noise noise(random);
  return [=](Vector3 place) {
    const float x = scale * place.x;
    const float y = scale * place.y;
    const auto stripe = [](float t) { return std::abs(t - std::floor(t) - 0.5F); };
    float inked = 0;
    if (pattern == 0) inked = ramp(stripe(y), 0.2F, 0.3F);
    if (pattern == 1) inked = (ramp(stripe(x), 0.2F, 0.3F) + ramp(stripe(y), 0.2F, 0.3F)) / 2;
    if (pattern == 2) inked = ramp(length(Point{stripe(x), stripe(y)}), 0.3F, 0.2F);
    if (pattern == 3) inked = ramp(noise(x, y), 0, 0.2F);
    return mix(ground, ink, inked) *
           (1 + folds * noise(0.25F * place.x + 0.2F * place.y, 0.6F * place.y));
  };
}

}  // namespace freckle::train
