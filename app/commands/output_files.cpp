#include "app/commands/output_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "app/desktop/desktop.h"
#include "app/outputs/json_lines.h"
#include "app/outputs/labels.h"
#include "freckle/error.h"
#include "io/os/output_check.h"

namespace freckle::app {
namespace {

namespace fs = std::filesystem;

// The first that fits counts.
constexpr std::array<std::pair<std::string_view, FileKind>, 14> kEndings = {{
    {".coco.json", FileKind::kCoco},
    {".xml", FileKind::kImglab},
    {".jsonl", FileKind::kJsonLines},
    {".ndjson", FileKind::kJsonLines},
    {".json", FileKind::kJsonLines},
    {".csv", FileKind::kCsv},
    {".mp4", FileKind::kVideo},
    {".mov", FileKind::kVideo},
    {".mkv", FileKind::kVideo},
    {".avi", FileKind::kVideo},
    {".jpg", FileKind::kPicture},
    {".jpeg", FileKind::kPicture},
    {".png", FileKind::kPicture},
    {"/", FileKind::kPictureFolder},
}};

// The shell may have pointed a standard stream at a file.
fs::path as_path(const std::string& name, const char* standard_stream) {
  return name == "-" ? standard_stream : name;
}

}  // namespace

bool has_ending(const std::string& name, std::string_view ending) {
  return name.size() >= ending.size() &&
         std::equal(ending.rbegin(), ending.rend(), name.rbegin(),
                    [](char wanted, unsigned char c) { return std::tolower(c) == wanted; });
}

std::optional<FileKind> kind_by_ending(const std::string& name) {
  for (const auto& [ending, kind] : kEndings) {
    if (has_ending(name, ending)) return kind;
  }
  return std::nullopt;
}

FileKind kind_of(const std::string& path) {
  std::error_code ignored;
  const std::optional<FileKind> kind =
      fs::is_directory(path, ignored) ? FileKind::kPictureFolder : kind_by_ending(path);
  // A name without an extension is a pipe or a device, such as "-".
  if (!kind && (path.empty() || fs::path(path).has_extension())) {
    throw Error(
        fmt::format("cannot tell what to write to {}; end its name in .jsonl, .csv, .xml, "
                    ".coco.json, .mp4, .avi, .jpg or .png, or a folder's in /",
                    path));
  }
  if (kind >= FileKind::kVideo) require_desktop(path);
  return kind.value_or(FileKind::kJsonLines);
}

bool prints(const std::vector<std::string>& outputs) {
  return std::ranges::find(outputs, "-") != outputs.end();
}

void check_files(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs,
                 std::vector<fs::path> pictures) {
  std::vector<fs::path> written = std::move(pictures);
  for (const std::string& name : outputs) {
    if (kind_of(name) == FileKind::kPictureFolder) continue;
    const fs::path& path = written.emplace_back(as_path(name, "/dev/stdout"));
    if (path.has_parent_path() && !fs::is_directory(path.parent_path())) {
      throw Error(fmt::format("cannot write {}: its folder does not exist", name));
    }
  }
  std::vector<fs::path> read;
  for (const std::string& name : inputs) {
    if (!name.empty()) read.push_back(as_path(name, "/dev/stdin"));
  }
  io::check_outputs(written, read);
}

std::unique_ptr<Output> open_file(const std::string& path, const CsvColumns& columns,
                                  const io::SourceInfo& source) {
  switch (kind_of(path)) {
    case FileKind::kCsv:
      return open_csv(path, columns);
    case FileKind::kImglab:
      return open_imglab(path);
    case FileKind::kCoco:
      return open_coco(path);
    case FileKind::kVideo:
      return open_video(path, source);
    case FileKind::kPicture:
      return open_picture(path);
    default:
      return open_json_lines(path);
  }
}

}  // namespace freckle::app
