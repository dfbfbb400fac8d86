#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "trainer/data/labels.h"
#include "trainer/data/part_names.h"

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
    const std::string_view root = document_.document_element().name();
    if (root == "annotations") refuse_format(file_, "CVAT's own XML");
    if (root == "annotation") refuse_format(file_, "Pascal VOC's or LabelMe's XML");
    const pugi::xml_node images = document_.child("dataset").child("images");
    if (!images) Place{file_}.fail("it has no <images> in a <dataset>, as dlib's imglab writes");

    std::vector<pugi::xml_node> boxes;
    PartNames names;
    for (const pugi::xml_node image : images.children("image")) {
      if (*image.attribute("file").value() == 0) place_of(image).fail("the <image> names no file");
      for (const pugi::xml_node box : image.children("box")) {
        if (box.attribute("ignore").as_bool() || !box.child("part")) continue;
        boxes.push_back(box);
        for (const pugi::xml_node part : box.children("part")) {
          names.add(part.attribute("name").value(), place_of(part));
        }
      }
    }
    names.settle({file_});
    std::vector<Label> labels;
    labels.reserve(boxes.size());
    for (const pugi::xml_node box : boxes) labels.push_back(read_box(box, names));
    return labels;
  }

 private:
  [[nodiscard]] Place place_at(std::ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
    return {file_, static_cast<int>(line)};
  }
  [[nodiscard]] Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

  [[nodiscard]] Label read_box(pugi::xml_node box, const PartNames& names) const {
    AllPoints points = kNoPoints;
    for (const pugi::xml_node part : box.children("part")) {
      Point& point = points[names.point_of(part.attribute("name").value())];
      if (is_labelled(point)) place_of(part).fail("the <box> already has a part of this name");
      point = {coordinate(part, "x"), coordinate(part, "y")};
    }
    Label label{.line = place_of(box).line, .image_file = box.parent().attribute("file").value()};
    label.set_points(points);
    return label;
  }

  [[nodiscard]] float coordinate(pugi::xml_node part, const char* axis) const {
    const std::string_view text = trimmed(part.attribute(axis).value());
    const std::optional<float> number = parse_number(text);
    if (!number) {
      place_of(part).fail(fmt::format("{} is {}, which is not a number", axis, cited(text)));
    }
    return *number;
  }

  std::string_view file_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document document_;
};

}  // namespace

std::vector<Label> parse_xml_labels(std::string_view text, std::string_view file) {
  return XmlLabels(plain_text(text, file), file).read();
}

}  // namespace freckle::train
