// Gives listed faces their images.
#pragma once

#include "trainer/data/label_checks.h"

namespace freckle::train {

inline constexpr const char* kOutOfMemory =
    "there is not enough memory, as every image is held in it; use fewer or smaller images, "
    "smaller "
    "batches or fewer threads (OMP_NUM_THREADS), or close other programs";

enum class Keep {
  kWholeImage,
  kAroundFace,  // Of a large photograph, only as much as training can see, and as finely.
};

// On all cores, reading each file once. A sample from all over the set goes first, so that
// misplaced labels, or a set that cannot fit in memory, are refused without a long wait.
void load_photographs(ListedSet& set, Keep keep, const Place& place);

}  // namespace freckle::train
