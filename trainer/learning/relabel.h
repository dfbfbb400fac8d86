// Distillation: a stronger model relabels the weaker sets, in its own convention.
#pragma once

#include "freckle/model.h"
#include "trainer/corpus/corpus.h"

namespace freckle::train {

// Moves each training label `share` of the way to the teacher's keypoint, after removing the set's
// mean difference from the teacher. Missing labels become the teacher's. A face that the teacher
// doubts, or on which the two disagree outright, is dropped.
void relabel(FaceSet& faces, const Model& teacher, float share);

}  // namespace freckle::train
