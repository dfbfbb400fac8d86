// Labelled faces in memory, whichever layout they were read from.
#pragma once

#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "freckle/image.h"
#include "freckle/keypoints.h"

namespace freckle::train {

inline constexpr int kIbugPointCount = 68;

struct LabelledFace {
  std::string name;        // Unique within its set.
  std::string photograph;  // Shared by faces cut from one photograph, which a split keeps together.
  std::shared_ptr<const GreyImage> image;
  Shape keypoints;                 // NaN where the label is missing.
  std::vector<Point> ibug_points;  // All 68 where the set has them, or else none.
};

using FaceSet = std::vector<LabelledFace>;

inline bool is_labelled(Point point) { return !std::isnan(point.x); }
bool is_fully_labelled(const LabelledFace& face);

// Reads a CSV file with a `file` column, Kaggle's training.csv (plain or zipped), dlib's XML, or a
// folder of images with .pts files.
FaceSet read_faces(const std::filesystem::path& path);

// Every image in a folder, by name, as faces without labels.
FaceSet read_images(const std::filesystem::path& folder);

}  // namespace freckle::train
