#include "trainer/data/labels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/images/image_file.h"

namespace freckle::train {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kOtherFormats = {
    {{"xlsx", "an Excel workbook"},
     {"xls", "an Excel workbook"},
     {"ods", "an OpenDocument spreadsheet"},
     {"numbers", "a Numbers spreadsheet"},
     {"jsonl", "JSON Lines"},
     {"yaml", "YAML, as YOLO's sets have"},
     {"yml", "YAML, as YOLO's sets have"},
     {"mat", "a MATLAB file"},
     {"npy", "a NumPy array"},
     {"npz", "a NumPy archive"},
     {"pkl", "a Python pickle"},
     {"h5", "an HDF5 file"},
     {"parquet", "a Parquet table"}}};

bool is_row_of_numbers(std::string_view line) {
  int count = 0;
  while (parse_number(take_word(line))) ++count;
  return count > 2 && trimmed(line).empty();
}

}  // namespace

void refuse_format(std::string_view file, std::string_view format) {
  Place{file}.fail("it is " + std::string(format) +
                   "; save the labels as CSV, imglab's XML, COCO Keypoints or .pts files");
}

std::vector<Label> parse_labels(std::string_view text, std::string_view file) {
  const std::string extension = extension_of(file);
  if (extension == "pts") Place{file}.fail("name the folder that holds the .pts files");
  if (io::has_image_extension(file)) Place{file}.fail("it is an image; name the file of labels");
  for (const auto& [known, format] : kOtherFormats) {
    if (extension == known) refuse_format(file, format);
  }
  std::string_view start = trimmed(plain_text(text, file));
  if (extension == "xml" || start.starts_with("<?xml")) return parse_xml_labels(text, file);
  if (extension == "json" || start.starts_with('{')) return parse_coco_labels(text, file);
  if (extension == "txt" && is_row_of_numbers(take_line(start))) {
    refuse_format(file, "rows of numbers without a header, as YOLO's labels are");
  }
  return parse_csv_labels(text, file);
}

void Label::set_points(const AllPoints& points) {
  const std::span<const Point> given = std::span(points).subspan(kFirstLandmark, kLandmarkCount);
  if (std::ranges::any_of(given, is_labelled)) landmarks.assign(given.begin(), given.end());
  keypoints = keypoints_from_landmarks(given);
  for (int k = 0; k < kKeypointCount; ++k) {
    if (is_labelled(points[k])) keypoints[k] = points[k];
  }
  pupils = {points[kFirstPupil], points[kFirstPupil + 1]};
}

void Label::apply_to(LabelledFace& face) const {
  const auto replace = [&](Point& old, Point label) {
    if (is_labelled(label)) old = from_file(face, label);
  };
  if (!landmarks.empty()) face.landmarks.resize(kLandmarkCount, kUnlabelled);
  for (std::size_t i = 0; i < landmarks.size(); ++i) replace(face.landmarks[i], landmarks[i]);
  for (int k = 0; k < kKeypointCount; ++k) {
    replace(face.keypoints[k], keypoints[k]);
    const int landmark = kLandmarkOfKeypoint[k];
    if (landmark >= 0 && !face.landmarks.empty()) face.landmarks[landmark] = face.keypoints[k];
  }
  replace(face.pupils.left, pupils.left);
  replace(face.pupils.right, pupils.right);
  if (axes) face.axes = axes;
  for (int i = 0; i < kValueCount; ++i) {
    if (!std::isnan(values[i])) face.values[i] = values[i];
  }
}

}  // namespace freckle::train
