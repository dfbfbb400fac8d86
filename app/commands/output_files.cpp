#include "app/commands/output_files.h"

#include <fmt/format.h>
#include <strings.h>

#include <filesystem>
#include <utility>

#include "app/desktop/desktop.h"
#include "app/outputs/json_lines.h"
#include "freckle/error.h"

namespace freckle::app {
namespace {

namespace fs = std::filesystem;

// A name without an extension is a pipe or a device, such as "-".
constexpr std::array<std::pair<const char*, FileKind>, 12> kKinds = {{
    {"", FileKind::kJsonLines},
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
}};

// The shell may have pointed a standard stream at a file.
fs::path as_path(const std::string& name, const char* standard_stream) {
  return name == "-" ? standard_stream : name;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::equivalent(a, b, ignored);
  const fs::path place = fs::weakly_canonical(fs::absolute(a, ignored), ignored);
  return !place.empty() && place == fs::weakly_canonical(fs::absolute(b, ignored), ignored);
}

}  // namespace

FileKind kind_of(const std::string& path) {
  const std::string extension = fs::path(path).extension();
  for (const auto& [known, kind] : kKinds) {
    if (strcasecmp(extension.c_str(), known) != 0) continue;
    if (kind == FileKind::kVideo || kind == FileKind::kPicture) require_desktop(path);
    return kind;
  }
  throw Error(fmt::format(
      "cannot tell what to write to {}; end its name in .jsonl, .csv, .mp4, .avi, .jpg or .png",
      path));
}

void check_files(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  for (auto name = outputs.begin(); name != outputs.end(); ++name) {
    kind_of(*name);
    const fs::path path = as_path(*name, "/dev/stdout");
    if (path.has_parent_path() && !fs::is_directory(path.parent_path())) {
      throw Error(fmt::format("cannot write {}: its folder does not exist", *name));
    }
    for (const std::string& input : inputs) {
      if (same_file(path, as_path(input, "/dev/stdin"))) {
        throw Error(fmt::format("the output {} would overwrite the input {}; choose another name",
                                *name, input));
      }
    }
    for (auto other = outputs.begin(); other != name; ++other) {
      if (*other == *name || same_file(path, as_path(*other, "/dev/stdout"))) {
        throw Error(fmt::format("the outputs {} and {} are one file", *other, *name));
      }
    }
  }
}

CsvColumns columns_for(const ModelSpec& model, bool still_images) {
  return {still_images, model.has_score(), model.stages.front().layout.has_errors};
}

std::unique_ptr<Output> open_file(const std::string& path, CsvColumns columns, double frame_rate) {
  switch (kind_of(path)) {
    case FileKind::kCsv:
      return open_csv(path, columns);
    case FileKind::kVideo:
      return open_video(path, frame_rate);
    case FileKind::kPicture:
      return open_picture(path);
    default:
      return open_json_lines(path);
  }
}

}  // namespace freckle::app
