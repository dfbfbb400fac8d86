#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "trainer/data/labels.h"

namespace freckle::train {
namespace {

class XmlLabels {
 public:
  XmlLabels(std::string_view text, std::string_view file) : file_(file) {
    for (std::string_view rest = text; !rest.empty(); take_line(rest)) {
      line_starts_.push_back(rest.data() - text.data());
    }
    const pugi::xml_parse_result result =
        document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) place_at(result.offset).fail(fmt::format("bad XML: {}", result.description()));
  }

  std::vector<Label> read() {
    const pugi::xml_node images = document_.child("dataset").child("images");
    if (!images) Place{file_}.fail("it has no <images> in a <dataset>, as dlib's imglab writes");
    std::vector<Label> labels;
    std::vector<std::vector<Point>> points;
    for (const pugi::xml_node image : images.children("image")) {
      const std::string image_file = image.attribute("file").value();
      if (image_file.empty()) place_of(image).fail("the <image> names no file");
      for (const pugi::xml_node box : image.children("box")) {
        if (box.attribute("ignore").as_bool() || !box.child("part")) continue;
        labels.push_back({place_of(box).line, image_file});
        points.push_back(read_parts(box));
      }
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
      points[i].resize(keypoint_count());
      labels[i].set_points(all_points_from(points[i]));
    }
    return labels;
  }

 private:
  [[nodiscard]] Place place_at(std::ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
    return {file_, static_cast<int>(line)};
  }
  [[nodiscard]] Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

  std::vector<Point> read_parts(pugi::xml_node box) {
    std::vector<Point> points(kLandmarkCount, kUnlabelled);
    for (const pugi::xml_node part : box.children("part")) {
      Point& point = points[index_of(part)];
      if (is_labelled(point)) place_of(part).fail("the <box> already has a part of this name");
      point = {coordinate(part, "x"), coordinate(part, "y")};
    }
    return points;
  }

  int index_of(pugi::xml_node part) {
    const std::string_view name = trimmed(part.attribute("name").value());
    if (const std::optional<int> number = parse_count(name); number && *number < kLandmarkCount) {
      highest_number_ = std::max(highest_number_, *number);
      return *number;
    }
    const auto keypoint = std::ranges::find(kKeypointNames, simplified(name), simplified);
    if (keypoint == kKeypointNames.end()) {
      place_of(part).fail(fmt::format(
          "the part's name is {}, not a number from 0 to 67 or a keypoint's name such as nose_tip",
          cited(name)));
    }
    has_names_ = true;
    return static_cast<int>(keypoint - kKeypointNames.begin());
  }

  [[nodiscard]] float coordinate(pugi::xml_node part, const char* axis) const {
    const std::string_view text = trimmed(part.attribute(axis).value());
    const std::optional<float> number = parse_number(text);
    if (!number) {
      place_of(part).fail(fmt::format("{} is {}, which is not a number", axis, cited(text)));
    }
    return *number;
  }

  // Any box may lack parts, so only the whole file tells what the numbers mean.
  [[nodiscard]] int keypoint_count() const {
    const int count = highest_number_ + 1;
    if (has_names_) {
      if (count > 0) Place{file_}.fail("some parts are numbered and some named; keep to one way");
      return kKeypointCount;
    }
    if (count != kKeypointCount && count != kLandmarkCount) {
      Place{file_}.fail(fmt::format(
          "its parts are numbered up to {}, not to 67 (iBUG's points) or 14 (the keypoints)",
          highest_number_));
    }
    return count;
  }

  std::string_view file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document document_;
  int highest_number_ = -1;
  bool has_names_ = false;
};

}  // namespace

std::vector<Label> parse_xml_labels(std::string_view text, std::string_view file) {
  return XmlLabels(plain_text(text, file), file).read();
}

}  // namespace freckle::train
