#include "trainer/data/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

namespace freckle::train {
namespace {

constexpr int kMaxTitleRows = 20;
constexpr std::size_t kMaxColumns = 16384;  // As in a spreadsheet.

struct Row {
  std::vector<std::string> cells;
  bool complete = false;
};

void add_cell(void* text, std::size_t size, void* row) {
  std::vector<std::string>& cells = static_cast<Row*>(row)->cells;
  if (cells.size() <= kMaxColumns)
    cells.emplace_back(std::string_view(static_cast<char*>(text), size));
}

void end_row(int /*terminator*/, void* row) { static_cast<Row*>(row)->complete = true; }

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string_view file, std::string_view key_column)
    : place_{file} {
  text = plain_text(text, file);
  for (int title_rows = 0; title_rows <= kMaxTitleRows; ++title_rows) {
    const std::string_view line = take_line(text);
    for (const char separator : {',', ';', '\t', '|'}) {
      separator_ = separator;
      rest_ = line;
      lines_read_ = title_rows;
      if (read_header(key_column)) {
        rest_ = text;
        return;
      }
    }
  }
  Place{file}.fail(fmt::format(
      "found no header: a row near the top must name the columns, {} among them", key_column));
}

bool CsvReader::read_header(std::string_view key_column) {
  if (!read_cells() || cells_.size() < 2) return false;
  header_place_ = place_;
  if (cells_.size() > kMaxColumns) {
    place_.fail(fmt::format("the row is longer than the limit of {} cells", kMaxColumns));
  }
  header_.resize(cells_.size());
  std::ranges::transform(cells_, header_.begin(), simplified);
  return find_column(key_column).has_value();
}

std::optional<std::size_t> CsvReader::find_column(std::string_view name) const {
  const std::string wanted = simplified(name);
  const auto count = std::ranges::count(header_, wanted);
  if (count == 0) return std::nullopt;
  if (count > 1) header_place_.fail(fmt::format("{} columns are named {}; keep one", count, name));
  return std::ranges::find(header_, wanted) - header_.begin();
}

std::size_t CsvReader::column(std::string_view name) const {
  const std::optional<std::size_t> found = find_column(name);
  if (!found) header_place_.fail(fmt::format("the header has no column named {}", name));
  return *found;
}

int CsvReader::count(std::string_view column_name) const {
  const std::string_view text = cell(column(column_name));
  const std::optional<int> number = parse_count(text);
  if (!number) place_.fail(fmt::format("{} is {}, not a whole number", column_name, cited(text)));
  return *number;
}

// libcsv is fed a line at a time, which gives each row its line number.
bool CsvReader::read_cells() {
  csv_parser storage{};
  csv_init(&storage, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> parser(&storage, csv_free);
  csv_set_delim(parser.get(), separator_);
  // Its buffer grows by steps of this size, and one of Kaggle's images is a 36 kB cell.
  csv_set_blk_size(parser.get(), std::size_t{1} << 16);

  place_.line = lines_read_ + 1;
  Row row;
  while (!row.complete && !rest_.empty()) {
    const std::string_view line = take_line(rest_);
    ++lines_read_;
    if (csv_parse(parser.get(), line.data(), line.size(), add_cell, end_row, &row) != line.size()) {
      return false;
    }
  }
  if (csv_fini(parser.get(), add_cell, end_row, &row) != 0) return false;
  cells_ = std::move(row.cells);
  return true;
}

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    if (!read_cells()) place_.fail("a quote is misplaced or never closed");
    const auto is_blank = [](const std::string& cell) { return trimmed(cell).empty(); };
    if (std::ranges::all_of(cells_, is_blank)) continue;
    check_row_length();
    return true;
  }
  return false;
}

// A cell too many or too few would move every value after it to another column.
void CsvReader::check_row_length() const {
  if (cells_.size() == header_.size()) return;
  const bool may_be_decimal_commas = separator_ == ',' && cells_.size() > header_.size();
  place_.fail(fmt::format(
      "the row has {} cells where the header has {}{}", cells_.size(), header_.size(),
      may_be_decimal_commas ? "; a cell that holds a comma needs quotes around it" : ""));
}

}  // namespace freckle::train
