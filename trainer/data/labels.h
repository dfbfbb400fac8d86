// The label formats (docs/labels.md), parsed from text in memory. face_set.h adds the images.
// Each parser throws Error, which names `file`, the line and the cause.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "freckle/image.h"
#include "trainer/data/face_set.h"
#include "trainer/data/points.h"
#include "trainer/data/text.h"
#include "trainer/data/words.h"

namespace freckle::train {

inline constexpr int kKaggleSide = 96;

struct Label {
  int line = 0;            // 0 in formats without lines.
  std::string image_file;  // Relative to the label file. Empty where the row holds the image.
  GreyImage image;
  Shape keypoints = kUnlabelledShape;
  std::vector<Point> landmarks;
  Pupils pupils{kUnlabelled, kUnlabelled};
  std::optional<Axes> axes;
  Values values = kUnknownValues;
  int width = 0;  // Of the image that was labelled, if the format says.
  int height = 0;

  // Takes all kPointCount points. Where a keypoint and its landmark are both given, the keypoint
  // counts.
  void set_points(const AllPoints& points);

  // Replaces those of the face's labels that this one has.
  void apply_to(LabelledFace& face) const;
};

// Kaggle's 30 columns, with a `file` column or Kaggle's `Image` column.
std::vector<Label> parse_csv_labels(std::string_view text, std::string_view file);

// A `file` column with any of the others.
std::vector<Label> parse_added_labels(std::string_view text, std::string_view file,
                                      const ColumnNames& names);

// iBUG's .pts, with or without its header and braces.
Label parse_pts_labels(std::string_view text, std::string_view file);

// What dlib's imglab saves.
std::vector<Label> parse_xml_labels(std::string_view text, std::string_view file);

// COCO's keypoints, as CVAT exports them.
std::vector<Label> parse_coco_labels(std::string_view text, std::string_view file);

// CSV, XML or COCO, by the file's name and how it starts. It names the formats that it refuses.
std::vector<Label> parse_labels(std::string_view text, std::string_view file);

// `format` follows "it is".
[[noreturn]] void refuse_format(std::string_view file, std::string_view format);

// A cell of Kaggle's `Image` column.
GreyImage parse_kaggle_image(std::string_view cell, const Place& place);

}  // namespace freckle::train
