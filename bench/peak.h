// The most int8 multiply-adds that this core can do with a kernel path's instructions.
#pragma once

#include <cstdint>

#include "freckle/kernel_path.h"

namespace freckle::bench {

// Multiplies registers for some microseconds, and returns how many multiply-adds that was: 0 for a
// path that it does not know.
std::int64_t run_at_peak(KernelPath path);

}  // namespace freckle::bench
