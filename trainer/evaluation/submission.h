// `freckle-train submit`: an entry for Kaggle's Facial Keypoints Detection competition.
#pragma once

#include <filesystem>
#include <string>

#include "freckle/model.h"

namespace freckle::train {

// The `RowId,Location` file for the competition's test.csv (plain or zipped) and IdLookupTable.csv.
std::string kaggle_submission(const Model& model, const std::filesystem::path& test_images,
                              const std::filesystem::path& lookup_table);

}  // namespace freckle::train
