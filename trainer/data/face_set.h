// Labelled faces in memory, whichever layout they were read from.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "freckle/head_pose.h"
#include "freckle/image.h"
#include "freckle/outputs.h"

namespace freckle::train {

inline constexpr Point kUnlabelled{kUnknown, kUnknown};
inline constexpr auto kUnlabelledShape = filled_with<Shape>(kUnlabelled);

struct LabelledFace {
  std::string name;        // Unique within its set.
  std::string photograph;  // Shared by faces cut from one photograph, which a split keeps together.
  std::shared_ptr<const GreyImage> image;
  Shape keypoints = kUnlabelledShape;  // NaN where the label is missing.
  std::vector<Point> landmarks;        // 68 where the set has any, or else none. NaN where missing.
  Pupils pupils{kUnlabelled, kUnlabelled};
  std::optional<Axes> axes;  // The head's, as seen along the line of sight.
  Values values = kUnknownValues;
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
