// The files of --out: which kind each is, and that none overwrites an input.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/outputs/csv.h"
#include "app/outputs/output.h"
#include "io/sources/source.h"

namespace freckle::app {

// From the quickest to write. All after kCsv show only some of a face's points.
enum class FileKind { kJsonLines, kCsv, kImglab, kCoco, kVideo, kPicture, kPictureFolder };

// In either case; `ending` is in lower case.
bool has_ending(const std::string& name, std::string_view ending);

std::optional<FileKind> kind_by_ending(const std::string& name);

// Throws Error for a name of no known kind, or of one that this build cannot write.
FileKind kind_of(const std::string& path);

inline bool shows_points(const std::string& path) { return kind_of(path) > FileKind::kCsv; }

// Whether one of `outputs` is standard output.
bool prints(const std::vector<std::string>& outputs);

// Throws Error if an output is an input or another output under any name, or cannot be written.
// `pictures` are what the folders among `outputs` will get. It touches nothing.
void check_files(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs,
                 std::vector<std::filesystem::path> pictures = {});

// The file is left as it is until there is a result for it.
std::unique_ptr<Output> open_file(const std::string& path, const CsvColumns& columns,
                                  const io::SourceInfo& source = {});

}  // namespace freckle::app
