// Kaggle's faces, divided as the paper divides them.
#pragma once

#include <cstdint>
#include <filesystem>

#include "trainer/data/face_set.h"

namespace freckle::train {

struct KaggleSplit {
  FaceSet training;  // These three have all 15 points.
  FaceSet validation;
  FaceSet test;
  FaceSet partial;                // The rest, less any copy of a validation or test image.
  std::uint64_t fingerprint = 0;  // Of every image and label.
};

// `path` is a folder with train.csv, valid.csv, test.csv and perhaps partial.csv. Or it is the
// competition's training.csv or training.zip, or their folder, whose 2140 fully labelled faces
// `seed` divides 1540/300/300; another count is divided in proportion.
KaggleSplit read_kaggle_split(const std::filesystem::path& path, std::uint64_t seed);

}  // namespace freckle::train
