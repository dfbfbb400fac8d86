#include <fmt/format.h>

#include <algorithm>

#include "trainer/data/labels.h"

namespace freckle::train {
namespace {

Point parse_point(std::string_view line, const Place& place) {
  std::string_view words = line;
  const std::optional<float> x = parse_number(take_word(words));
  const std::optional<float> y = parse_number(take_word(words));
  if (!x || !y || !words.empty()) {
    place.fail(fmt::format("expected two numbers like \"76.3 127.5\", not {}", cited(line)));
  }
  return {*x - 1, *y - 1};  // The format counts pixels from 1.
}

}  // namespace

Label parse_pts_labels(std::string_view text, std::string_view file) {
  text = plain_text(text, file);
  std::vector<Point> points;
  std::optional<int> declared;
  bool in_braces = false;
  for (Place place{file, 1}; !text.empty(); ++place.line) {
    const std::string_view line = trimmed(take_line(text));
    const std::size_t colon = line.find(':');
    const std::string key =
        colon == std::string_view::npos ? "" : simplified(line.substr(0, colon));
    if (line.empty() || key == "version") continue;
    if (key == "npoints") {
      declared = parse_count(trimmed(line.substr(colon + 1)));
      if (!declared) place.fail(fmt::format("{} gives no count", cited(line)));
    } else if (line == "{" || line == "}") {
      in_braces = line == "{";
    } else {
      points.push_back(parse_point(line, place));
    }
  }

  const Place whole{file};
  const auto count = std::ssize(points);
  if (in_braces) whole.fail("it ends before its closing brace");
  if (declared && *declared != count) {
    whole.fail(fmt::format("it has {} points where its header says {}", count, *declared));
  }
  if (count != kLandmarkCount && count != kKeypointCount) {
    whole.fail(fmt::format("it has {} points, not iBUG's 68 or the 15 keypoints", count));
  }
  AllPoints all = kNoPoints;
  std::ranges::copy(points, all.begin() + (count == kKeypointCount ? 0 : kFirstLandmark));
  Label label;
  label.set_points(all);
  return label;
}

}  // namespace freckle::train
