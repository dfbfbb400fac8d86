// A recipe's [[data]] tables, and the names by which a recipe refers to labels and sets.
#pragma once

#include <string_view>
#include <vector>

#include "trainer/recipe/recipe.h"
#include "trainer/recipe/recipe_table.h"

namespace freckle::train {

DataRecipe read_data(RecipeTable& table);

// The labels (see kLabelCount) that match a list of patterns.
std::vector<int> read_labels(RecipeTable& table, std::string_view key);

// Throws Error if the sets lack what they need, or a table names one that is not there.
void check_data(const Recipe& recipe);

}  // namespace freckle::train
