#include <fmt/format.h>

#include <algorithm>
#include <array>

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

struct PointColumns {
  std::string x_name;
  std::string y_name;
  std::size_t x = 0;
  std::size_t y = 0;
};

// All 30 are required, or a misspelt name would pass for a missing label.
PerKeypoint<PointColumns> point_columns(const CsvReader& csv) {
  PerKeypoint<PointColumns> all;
  for (int k = 0; k < kKeypointCount; ++k) {
    PointColumns& columns = all[k];
    columns.x_name = fmt::format("{}_x", kKeypointNames[k]);
    columns.y_name = fmt::format("{}_y", kKeypointNames[k]);
    columns.x = csv.column(columns.x_name);
    columns.y = csv.column(columns.y_name);
  }
  return all;
}

Point read_point(const CsvReader& csv, const PointColumns& columns, CoordinateReader& coordinates) {
  const std::string_view x = csv.cell(columns.x);
  const std::string_view y = csv.cell(columns.y);
  if (means_missing(x) && means_missing(y)) return kUnlabelled;
  if (means_missing(x) || means_missing(y)) {
    csv.place().fail(fmt::format("only one of {} and {} has a value; fill in both or neither",
                                 columns.x_name, columns.y_name));
  }
  const Point point{coordinates.read(x, columns.x_name, csv.place()),
                    coordinates.read(y, columns.y_name, csv.place())};
  if (point == Point{-1, -1}) {
    csv.place().fail(
        fmt::format("{} and {} are both -1; if the label is missing, leave the cells empty",
                    columns.x_name, columns.y_name));
  }
  return point;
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
  const PerKeypoint<PointColumns> columns = point_columns(csv);
  const bool holds_images = !csv.find_column("file") && csv.find_column("Image");
  const std::size_t image_column = csv.column(holds_images ? "Image" : "file");

  CoordinateReader coordinates(csv.separator());
  std::vector<Label> labels;
  while (csv.next_row()) {
    Label& label = labels.emplace_back(Label{csv.place().line});
    for (int k = 0; k < kKeypointCount; ++k) {
      label.keypoints[k] = read_point(csv, columns[k], coordinates);
    }
    if (holds_images) {
      label.image = parse_kaggle_image(csv.cell(image_column), csv.place());
    } else {
      label.image_file = csv.cell(image_column);
      if (label.image_file.empty()) csv.place().fail("the file cell is empty");
    }
  }
  coordinates.check_mark_is_decimal();
  return labels;
}

}  // namespace freckle::train
