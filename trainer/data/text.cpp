#include "trainer/data/text.h"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <vector>

#include "freckle/error.h"

namespace freckle::train {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

std::string buffer_of(std::uint64_t size, Place place) {
  if (size > kMaxTextBytes) {
    place.fail(fmt::format("its {} bytes are above the limit of {} GiB; split it into several sets",
                           size, kMaxTextBytes >> 30));
  }
  std::string buffer(size, '\0');
  return buffer;
}

zip_stat_t only_csv_entry(zip_t* archive, Place place) {
  std::vector<zip_stat_t> entries;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t entry;
    if (zip_stat_index(archive, i, 0, &entry) != 0) place.fail(zip_strerror(archive));
    // macOS adds a twin of each file that it zips.
    const bool is_twin = std::string_view(entry.name).starts_with("__MACOSX/");
    if (!is_twin && extension_of(entry.name) == "csv") entries.push_back(entry);
  }
  if (entries.size() != 1) {
    place.fail(fmt::format("it holds {} CSV files, not one; unpack it and name the file to read",
                           entries.size()));
  }
  return entries.front();
}

std::string read_zipped_csv(const std::string& file) {
  const Place place{file};
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) place.fail("it is not a whole zip file; download it again");
  const zip_stat_t entry = only_csv_entry(archive.get(), place);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> in(
      zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
  if (!in) place.fail(zip_strerror(archive.get()));

  std::string text = buffer_of(entry.size, place);
  char beyond = 0;  // libzip tests the checksum only when a read meets the end.
  if (zip_fread(in.get(), text.data(), text.size()) != std::ssize(text) ||
      zip_fread(in.get(), &beyond, 1) != 0) {
    place.fail("the zip file is corrupt; download it again");
  }
  return text;
}

}  // namespace

void Place::fail(std::string_view cause) const {
  throw Error(line > 0 ? fmt::format("{}, line {}: {}", file, line, cause)
                       : fmt::format("{}: {}", file, cause));
}

std::string read_text(const std::filesystem::path& file) {
  const std::string name = file.string();
  const Place place{name};
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(file, error);
  if (error) place.fail("cannot read it: " + error.message());
  if (extension_of(file) == "zip") return read_zipped_csv(name);

  std::string text = buffer_of(size, place);
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    place.fail("cannot read it: " + std::generic_category().message(errno));
  }
  return text;
}

std::string_view plain_text(std::string_view bytes, std::string_view file) {
  if (bytes.find('\0') != std::string_view::npos) {
    Place{file}.fail("it is UTF-16 or not text at all; save it as UTF-8 text");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return bytes;
}

std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const std::size_t end = std::ranges::find_if(text, ends_line) - text.begin();
  const std::string_view line = text.substr(0, end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

std::string_view take_word(std::string_view& text) {
  const auto first = std::ranges::find_if_not(text, is_space);
  const auto last = std::find_if(first, text.end(), is_space);
  text = {last, text.end()};
  return {first, last};
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string simplified(std::string_view name) {
  std::string simple;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) simple += static_cast<char>(std::tolower(c));
  }
  return simple;
}

std::string extension_of(const std::filesystem::path& file) {
  return simplified(file.extension().string());
}

std::string cited(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > kLongest ? "..." : "");
}

std::optional<float> parse_number(std::string_view text) {
  // Not from_chars, which Apple's libc++ has only for integers.
  const std::string terminated(text);
  char* stop = nullptr;
  const float number = std::strtof(terminated.c_str(), &stop);
  const bool is_whole = !text.empty() && stop == terminated.c_str() + text.size();
  return is_whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<int> parse_count(std::string_view text) {
  int count = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  return error == std::errc() && stop == end && count >= 0 ? std::optional(count) : std::nullopt;
}

}  // namespace freckle::train
