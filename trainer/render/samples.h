// Saves labelled faces as files that read_faces() reads back.
#pragma once

#include "trainer/data/face_set.h"

namespace freckle::train {

// Writes NAME.png for each face, and then every label to labels.csv, whose path it returns.
std::filesystem::path write_samples(const std::filesystem::path& folder, const FaceSet& faces);

}  // namespace freckle::train
