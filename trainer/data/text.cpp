#include "trainer/data/text.h"

#include <zip.h>

#include <memory>
#include <vector>

#include "freckle/error.h"
#include "io/os/read_file.h"
#include "trainer/data/words.h"

namespace freckle::train {
namespace {

constexpr int kMostGibibytes = 4;

zip_stat_t only_csv_entry(zip_t* archive) {
  std::vector<zip_stat_t> entries;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); ++i) {
    zip_stat_t entry;
    if (zip_stat_index(archive, i, 0, &entry) != 0) throw Error(zip_strerror(archive));
    // macOS adds a twin of each file that it zips.
    const bool is_twin = std::string_view(entry.name).starts_with("__MACOSX/");
    if (!is_twin && extension_of(entry.name) == "csv") entries.push_back(entry);
  }
  if (entries.size() != 1) {
    throw Error("it holds " + std::to_string(entries.size()) +
                " CSV files, not one; unpack it and name the file to read");
  }
  return entries.front();
}

std::string read_zipped_csv(const std::filesystem::path& file) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) throw Error("it is not a whole zip file; download it again");
  const zip_stat_t entry = only_csv_entry(archive.get());
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> in(
      zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
  if (!in) throw Error(zip_strerror(archive.get()));

  auto text = io::buffer_for<std::string>(entry.size, kMostGibibytes);
  char beyond = 0;  // libzip tests the checksum only when a read meets the end.
  if (zip_fread(in.get(), text.data(), text.size()) != std::ssize(text) ||
      zip_fread(in.get(), &beyond, 1) != 0) {
    throw Error("the zip file is corrupt; download it again");
  }
  return text;
}

}  // namespace

std::string read_text(const std::filesystem::path& file) {
  try {
    std::error_code absent;
    const bool is_zip = extension_of(file) == "zip" && std::filesystem::exists(file, absent);
    return is_zip ? read_zipped_csv(file) : io::read_file<std::string>(file, kMostGibibytes);
  } catch (const Error& error) {
    Place{file.string()}.fail(std::string("cannot read it: ") + error.what());
  }
}

std::string_view plain_text(std::string_view bytes, std::string_view file) {
  if (bytes.find('\0') != std::string_view::npos) {
    Place{file}.fail("it is UTF-16 or not text at all; save it as UTF-8 text");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return bytes;
}

std::string extension_of(const std::filesystem::path& file) {
  return simplified(file.extension().string());
}

}  // namespace freckle::train
