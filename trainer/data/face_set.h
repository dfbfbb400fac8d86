// Labelled faces in memory, whichever layout they were read from.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "adapters/ibug.h"
#include "freckle/image.h"
#include "freckle/keypoints.h"

namespace freckle::train {

using adapters::kIbugPointCount;

inline constexpr Point kUnlabelled{std::numeric_limits<float>::quiet_NaN(),
                                   std::numeric_limits<float>::quiet_NaN()};

inline constexpr Shape kUnlabelledShape = [] {
  Shape shape;
  shape.fill(kUnlabelled);
  return shape;
}();

struct LabelledFace {
  std::string name;        // Unique within its set.
  std::string photograph;  // Shared by faces cut from one photograph, which a split keeps together.
  std::shared_ptr<const GreyImage> image;
  Shape keypoints = kUnlabelledShape;  // NaN where the label is missing.
  std::vector<Point> ibug_points;      // All 68 where the set has them, or else none.
};

using FaceSet = std::vector<LabelledFace>;

inline bool is_labelled(Point point) { return !std::isnan(point.x); }
bool is_fully_labelled(const LabelledFace& face);

// Reads a CSV file with a `file` column, Kaggle's training.csv (plain or zipped), dlib's XML, or a
// folder of images with .pts files (docs/labels.md). Throws Error, which names the file, the line
// and the cause.
FaceSet read_faces(const std::filesystem::path& path);

// Every image in a folder, by name, as faces without labels.
FaceSet read_images(const std::filesystem::path& folder);

// Moves `share` of the faces out of `faces`, or a few less to keep each photograph's faces
// together. The choice depends on the photographs' names and the seed alone. Both parts keep their
// order.
FaceSet split_off(FaceSet& faces, double share, std::uint64_t seed);

}  // namespace freckle::train
