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

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  bool logarithmic = false;  // The y axis, provided that every value is above zero.
};

// One picture, with the charts side by side.
std::string to_svg(std::span<const Chart> charts);

}  // namespace freckle::train
