// The files of --out: which kind each is, and that none overwrites an input.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/outputs/csv.h"
#include "app/outputs/output.h"
#include "freckle/model_spec.h"

namespace freckle::app {

enum class FileKind { kJsonLines, kCsv, kVideo, kPicture };

// By its extension. Throws Error for one that is unknown, or that this build cannot write.
FileKind kind_of(const std::string& path);

// Throws Error if an output is an input or another output under any name, or has no folder to go
// in. It touches nothing, so a refused command leaves earlier results as they were.
void check_files(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

CsvColumns columns_for(const ModelSpec& model, bool still_images);

std::unique_ptr<Output> open_file(const std::string& path, CsvColumns columns,
                                  double frame_rate = 0);

}  // namespace freckle::app
