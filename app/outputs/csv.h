// CSV: a row for every face, and one with empty cells for a frame or image that has none.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/outputs/output.h"
#include "freckle/model_spec.h"

namespace freckle::app {

// The header comes before the first face, so it must be told what faces will hold.
struct CsvColumns {
  bool score = false;
  bool expected_error = false;
  bool pose = false;
  bool landmarks = false;
  bool pupils = false;
  bool gaze = false;
  std::vector<Blendshape> expression;
};

CsvColumns columns_for(const ModelSpec& model);

std::unique_ptr<Output> open_csv(const std::string& path, const CsvColumns& columns);

}  // namespace freckle::app
