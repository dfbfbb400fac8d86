#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "trainer/data/csv.h"
#include "trainer/data/labels.h"

namespace freckle::train {
namespace {

bool means_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kSpellings = {"",    "NA",  "N/A",  "n/a", "#N/A",
                                                          "NaN", "nan", "NULL", "null"};
  return std::ranges::find(kSpellings, cell) != kSpellings.end();
}

// Reads coordinates with a decimal point or comma. A file must keep to one of them, and must show
// somewhere that it is not a thousands separator, as it could be in 1,024.
class CoordinateReader {
 public:
  explicit CoordinateReader(char separator) : point_is_decimal_(separator != ';') {}

  float read(std::string_view cell, std::string_view column, const Place& place) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    const std::optional<float> number = parse_number(text);
    if (!number) place.fail(fmt::format("{} is {}, which is not a number", column, cited(cell)));
    if (const std::size_t at = cell.find_first_of(".,"); at != std::string_view::npos) {
      note_mark(cell, at, *number, place);
    }
    return *number;
  }

  void check_mark_is_decimal() const {
    if (mark_ == 0 || shown_decimal_ || (mark_ == '.' && point_is_decimal_)) return;
    first_place_.fail(fmt::format(
        "the '{}' in {} could mark decimals or thousands; save the numbers without a thousands "
        "separator, or with other than three decimals",
        mark_, cited(first_cell_)));
  }

 private:
  void note_mark(std::string_view cell, std::size_t at, float number, const Place& place) {
    if (mark_ == 0) {
      mark_ = cell[at];
      first_cell_ = cell;
      first_place_ = place;
    }
    if (cell[at] != mark_) {
      place.fail(
          fmt::format("{} and, on line {}, {} have different decimal marks; use one, and no "
                      "thousands separator",
                      cited(cell), first_place_.line, cited(first_cell_)));
    }
    const bool could_be_thousands =
        cell.size() - at == 4 && std::abs(number) >= 1 && std::abs(number) * 1000 <= kMaxImageSide;
    if (!could_be_thousands) shown_decimal_ = true;
  }

  bool point_is_decimal_;
  char mark_ = 0;
  bool shown_decimal_ = false;
  std::string first_cell_;
  Place first_place_;
};

struct Column {
  std::string name;
  std::size_t index = 0;
};

// The columns that hold labels, of which a file may have any.
class LabelColumns {
 public:
  LabelColumns(const CsvReader& csv, const ColumnNames& names)
      : csv_(csv), numbers_(csv.separator()) {
    for (int point = 0; point < kPointCount; ++point) {
      const std::string name = name_of_point(point);
      if (csv.find_column(name + "_x") || csv.find_column(name + "_y")) add_point(point, name);
    }
    for (const auto& [name, stem] : names) {
      const std::optional<int> point = point_named(name);
      if (!point) {
        Place{csv.place().file}.fail(fmt::format(
            "{} names no point, as nose_tip, landmark_8 and left_pupil do", cited(name)));
      }
      add_point(*point, stem);
    }
    for (int value = 0; value < kValueCount; ++value) {
      const std::string name(value_name(value));
      if (csv.find_column(name)) values_.emplace(value, column(name));
    }
    if (csv.find_column("pose_yaw")) angles_ = columns({"pose_yaw", "pose_pitch", "pose_roll"});
    if (csv.find_column("pose_z")) position_ = columns({"pose_x", "pose_y", "pose_z"});
  }

  [[nodiscard]] bool empty() const { return points_.empty() && values_.empty() && angles_.empty(); }

  Label read_row() {
    Label label{csv_.place().line};
    AllPoints points = kNoPoints;
    for (const auto& [point, xy] : points_) points[point] = read_point(xy);
    label.set_points(points);
    // Among keypoints that are filled in, an empty one was rubbed out: no landmark stands in.
    if (std::any_of(points.begin(), points.begin() + kKeypointCount, is_labelled)) {
      for (int k = 0; k < kKeypointCount; ++k) {
        if (points_.contains(k)) label.keypoints[k] = points[k];
      }
    }
    for (const auto& [value, column] : values_) label.values[value] = read_value(value, column);
    label.axes = read_axes();
    return label;
  }

  void finish() const { numbers_.check_mark_is_decimal(); }

 private:
  using Columns = std::vector<Column>;

  [[nodiscard]] Column column(const std::string& name) const { return {name, csv_.column(name)}; }

  [[nodiscard]] Columns columns(std::initializer_list<std::string> names) const {
    Columns found;
    for (const std::string& name : names) found.push_back(column(name));
    return found;
  }

  void add_point(int point, const std::string& stem) {
    points_[point] = columns({stem + "_x", stem + "_y"});
  }

  // All of the numbers, or none.
  std::vector<float> read_together(const Columns& together) {
    std::vector<float> numbers;
    const Column* missing = nullptr;
    const Column* present = nullptr;
    for (const Column& each : together) {
      const std::string_view cell = csv_.cell(each.index);
      (means_missing(cell) ? missing : present) = &each;
      if (present == &each) numbers.push_back(numbers_.read(cell, each.name, csv_.place()));
    }
    if (missing != nullptr && present != nullptr) {
      csv_.place().fail(fmt::format("only one of {} and {} has a value; fill in both or neither",
                                    std::min(missing, present)->name,
                                    std::max(missing, present)->name));
    }
    return numbers;
  }

  Point read_point(const Columns& xy) {
    const std::vector<float> numbers = read_together(xy);
    if (numbers.empty()) return kUnlabelled;
    if (numbers[0] == -1 && numbers[1] == -1) {
      csv_.place().fail(
          fmt::format("{} and {} are both -1; if the label is missing, leave the cells empty",
                      xy[0].name, xy[1].name));
    }
    return {numbers[0], numbers[1]};
  }

  float read_value(int value, const Column& of_value) {
    const std::vector<float> number = read_together({of_value});
    if (number.empty()) return kUnknown;
    if (value >= kBlendshapeCount) return number[0] * kRadiansPerDegree;
    if (number[0] < 0 || number[0] > 1) {
      csv_.place().fail(fmt::format("{} is {}, not from 0 to 1", of_value.name, number[0]));
    }
    return number[0];
  }

  // The angles are in the camera's axes, which differ from the line of sight's if the file says
  // that the head is off to one side.
  std::optional<Axes> read_axes() {
    const std::vector<float> angles = read_together(angles_);
    if (angles.empty()) return std::nullopt;
    const Axes head = axes_of({angles[0], angles[1], angles[2]});
    const std::vector<float> position = read_together(position_);
    if (position.empty()) return head;
    const Vector3 ray{position[0], position[1], position[2]};
    const Vector3 right = cross({0, 1, 0}, ray);
    const std::optional<Axes> sight = Axes::nearest(right, cross(ray, right));
    if (!sight) return head;
    return Axes{sight->from_camera(head.right), sight->from_camera(head.down),
                sight->from_camera(head.back)};
  }

  const CsvReader& csv_;
  CoordinateReader numbers_;
  std::map<int, Columns> points_;
  std::map<int, Column> values_;
  Columns angles_;
  Columns position_;
};

std::vector<Label> read_rows(CsvReader& csv, LabelColumns columns, bool holds_images) {
  const std::size_t image_column = csv.column(holds_images ? "Image" : "file");
  std::vector<Label> labels;
  while (csv.next_row()) {
    Label& label = labels.emplace_back(columns.read_row());
    if (holds_images) {
      label.image = parse_kaggle_image(csv.cell(image_column), csv.place());
    } else {
      label.image_file = csv.cell(image_column);
      if (label.image_file.empty()) csv.place().fail("the file cell is empty");
    }
  }
  columns.finish();
  return labels;
}

}  // namespace

GreyImage parse_kaggle_image(std::string_view cell, const Place& place) {
  constexpr std::size_t kPixels = std::size_t{kKaggleSide} * kKaggleSide;
  GreyImage image{kKaggleSide, kKaggleSide};
  image.pixels.reserve(kPixels);
  for (std::string_view word = take_word(cell); !word.empty(); word = take_word(cell)) {
    const std::optional<int> grey = parse_count(word);
    if (!grey || *grey > 255) {
      place.fail(fmt::format(
          "Image holds {}, not a grey value from 0 to 255; file names go in a column named file",
          cited(word)));
    }
    image.pixels.push_back(static_cast<std::uint8_t>(*grey));
  }
  if (image.pixels.size() != kPixels) {
    place.fail(
        fmt::format("Image holds {} grey values, not {}; a spreadsheet cuts such long cells, so "
                    "use the file as it was downloaded",
                    image.pixels.size(), kPixels));
  }
  return image;
}

std::vector<Label> parse_csv_labels(std::string_view text, std::string_view file) {
  CsvReader csv(text, file, "nose_tip_x");
  // Naming all 15 requires them, or a misspelt column would pass for a missing label.
  ColumnNames required;
  for (const std::string_view name : kKeypointNames) required.emplace(name, name);
  const bool holds_images = !csv.find_column("file") && csv.find_column("Image");
  return read_rows(csv, {csv, required}, holds_images);
}

std::vector<Label> parse_added_labels(std::string_view text, std::string_view file,
                                      const ColumnNames& names) {
  CsvReader csv(text, file, "file");
  const LabelColumns columns(csv, names);
  if (columns.empty()) Place{file}.fail("no column holds a label, as nose_tip_x or jawOpen would");
  return read_rows(csv, columns, false);
}

}  // namespace freckle::train
