// Labelled faces in memory, whichever layout they were read from.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <map>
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
  std::filesystem::path file;  // Of the image, in full. Empty if it had none of its own.
  Placement in_file;           // Takes a pixel of `image` to the file's, if it was cut or reduced.
};

using FaceSet = std::vector<LabelledFace>;

inline bool is_labelled(Point point) { return !std::isnan(point.x); }
bool is_fully_labelled(const LabelledFace& face);

// Reads a CSV file with a `file` column, Kaggle's training.csv (plain or zipped), dlib's XML,
// COCO's keypoints, or a folder of images with .pts files (docs/labels.md). Throws Error, which
// names the file, the line and the cause, also for labels that are plainly wrong.
FaceSet read_faces(const std::filesystem::path& path);

// The same, but large photographs are cut around each face and reduced as they load.
FaceSet read_training_faces(const std::filesystem::path& path);

// From a point's name (a keypoint's, or one of point_name's) to what a file calls it: {"nose_tip",
// "55"} reads the columns 55_x and 55_y.
using ColumnNames = std::map<std::string, std::string>;

// Lays the labels of a CSV file over those of the faces in the images that it names, and returns
// those faces' indices. The file may have any of the columns. Throws Error if it matches no face.
std::vector<std::size_t> add_labels(FaceSet& faces, const std::filesystem::path& csv,
                                    const ColumnNames& columns = {});

// What a folder holds, by name, without hidden files. It does not look into subfolders, since 300-W
// keeps its test set beside its training set.
std::vector<std::filesystem::path> visible_files(const std::filesystem::path& folder);

// Every image in a folder, by name, as faces without labels.
FaceSet read_images(const std::filesystem::path& folder);

// Moves `share` of the faces out of `faces`, or a few less to keep each photograph's faces
// together. The choice depends on the photographs' names and the seed alone. Both parts keep their
// order.
FaceSet split_off(FaceSet& faces, double share, std::uint64_t seed);

}  // namespace freckle::train
