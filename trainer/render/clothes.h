// What a subject wears on the shoulders and the head.
#pragma once

#include "trainer/render/skull.h"

namespace freckle::train {

// The clothes, and the hair or what covers it, in the order in which to draw them.
std::vector<Sheet> dress(const Skull& skull, const Sitter& subject, Random& random);

}  // namespace freckle::train
