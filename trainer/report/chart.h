// Line charts as SVG, which needs no script and no plotting program.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace freckle::train {

struct ChartPoint {
  double x = 0;
  double y = 0;  // Left out of the line unless it is finite.
};

struct Series {
  std::string name;
  std::vector<ChartPoint> points;
};

enum class Scale {
  kFromZero,
  kTight,        // From the least value to the greatest.
  kLogarithmic,  // Tight, unless the values are above zero and span a factor of ten.
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  Scale y_scale = Scale::kFromZero;
  bool x_is_count = false;  // Then its ticks are whole numbers.
};

// One picture, with the charts side by side.
std::string to_svg(std::span<const Chart> charts);

}  // namespace freckle::train
