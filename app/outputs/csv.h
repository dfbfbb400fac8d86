// CSV: a row for every face, and one with empty cells for a frame or image that has none.
#pragma once

#include <memory>
#include <string>

#include "app/outputs/output.h"

namespace freckle::app {

// The header comes before the first face, so it must be told what faces will hold.
struct CsvColumns {
  bool file = false;  // In place of frame and time.
  bool score = true;
  bool expected_error = true;
  bool pose = true;
};

std::unique_ptr<Output> open_csv(const std::string& path, CsvColumns columns);

}  // namespace freckle::app
