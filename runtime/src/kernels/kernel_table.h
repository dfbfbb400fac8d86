// What each instruction set's file includes: every kernel, ready to instantiate.
#pragma once

#include "kernels/average_kernel.h"
#include "kernels/contrast_kernels.h"
#include "kernels/kernels.h"
#include "kernels/layer_kernel.h"
#include "kernels/reduce_kernel.h"

namespace freckle::kernels {

template <class Isa>
constexpr Kernels kTable = {
    Isa::kLanes,  Isa::kSplitsGroups, run_layer<Isa>,         reduce<Isa>,
    average<Isa>, normalise<Isa>,     normalise_locally<Isa>, quantise<Isa>};

}  // namespace freckle::kernels
