// Sheets of faces and of filters, as PNG files in memory.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "freckle/model_spec.h"
#include "trainer/evaluation/scores.h"

namespace freckle::train {

using Png = std::vector<std::byte>;

// Labels are blue rings. Predictions are dots: green on the subject's left and red on the right,
// as in the paper's Figure 3, and yellow in the middle.
Png face_picture(const Outcome& outcome);

// Such as "3.1%, eyes 52 px".
std::string caption_of(const Outcome& outcome);

// Those pictures, numbered from 1 and with their captions. There must be at least one outcome.
Png contact_sheet(std::span<const Outcome> outcomes, int columns);

// Whole pictures, with their landmarks in green and their pupils in red. There must be a face.
Png label_sheet(std::span<const LabelledFace> faces, int columns);

// The weights of a float32 layer that reads one channel, each unit's scaled to its own range, with
// zero as mid grey: the paper's Figure 2. It shows the first 96 units at most.
Png filter_sheet(const LayerSpec& layer);

}  // namespace freckle::train
