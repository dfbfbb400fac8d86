// CSV as spreadsheets save it: any usual separator, quotes, title rows, blank rows and columns in
// any order. Knows nothing of faces.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trainer/data/text.h"
#include "trainer/data/words.h"

namespace freckle::train {

class CsvReader {
 public:
  // The header is the first row that has `key_column`. `text` and `file` must outlive the reader.
  CsvReader(std::string_view text, std::string_view file, std::string_view key_column);

  // Names match whatever their case and punctuation. Throws Error if two columns match.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;
  // The same, and throws Error if none does.
  [[nodiscard]] std::size_t column(std::string_view name) const;

  // Moves to the next row that is not blank, if there is one.
  bool next_row();

  // Without the spaces around it.
  [[nodiscard]] std::string_view cell(std::size_t column) const { return trimmed(cells_[column]); }
  // Throws Error unless the cell is a whole number from 0 up.
  [[nodiscard]] int count(std::string_view column_name) const;
  [[nodiscard]] Place place() const { return place_; }
  [[nodiscard]] char separator() const { return separator_; }

 private:
  bool read_header(std::string_view key_column);
  // False if the quotes are malformed.
  bool read_cells();
  void check_row_length() const;

  std::string_view rest_;
  int lines_read_ = 0;
  char separator_ = ',';
  Place place_;
  Place header_place_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
};

}  // namespace freckle::train
