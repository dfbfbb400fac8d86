#include "app/outputs/labels.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "app/outputs/fields.h"
#include "app/outputs/file_names.h"
#include "app/outputs/json.h"
#include "app/outputs/skeleton.h"
#include "freckle/outputs.h"
#include "io/os/atomic_file.h"

namespace freckle::app {
namespace {

// imglab does not decode an attribute's entities, so only what XML forbids there is escaped.
std::string xml_attribute(const std::string& text) {
  std::string escaped;
  for (const char c : as_utf8(text)) {
    const bool is_forbidden = c == '&' || c == '<' || c == '"' || (c > 0 && c < ' ');
    escaped += is_forbidden ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

// imglab reads whole pixels only, and dlib orders parts by name, so numbers have two digits.
std::string imglab_box(const Box& box, std::span<const Point> points) {
  std::string xml =
      fmt::format("    <box top='{}' left='{}' width='{}' height='{}'>\n", std::lround(box.y),
                  std::lround(box.x), std::lround(box.width), std::lround(box.height));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::string name =
        points.size() == kKeypointCount ? std::string(kKeypointNames[i]) : fmt::format("{:02}", i);
    xml += fmt::format("      <part name='{}' x='{}' y='{}'/>\n", name, std::lround(points[i].x),
                       std::lround(points[i].y));
  }
  return xml + "    </box>\n";
}

class Imglab : public Output {
 public:
  explicit Imglab(std::string path) : path_(std::move(path)) {}

  void write(const Result& result) override {
    images_ += fmt::format("  <image file=\"{}\">\n", xml_attribute(path_from(path_, result.file)));
    for (const Face& face : result.faces) {
      images_ += imglab_box(face.box, points_of(face, result.all_points));
    }
    images_ += "  </image>\n";
  }

  void finish() override {
    if (images_.empty()) return;
    io::write_atomically(path_,
                         "<?xml version='1.0' encoding='UTF-8'?>\n<dataset>\n"
                         "<name>Faces labelled by freckle's model</name>\n<images>\n" +
                             images_ + "</images>\n</dataset>\n");
  }

 private:
  std::string path_;
  std::string images_;
};

class Coco : public Output {
 public:
  explicit Coco(std::string path) : path_(std::move(path)) {}

  void write(const Result& result) override {
    images_.push_back({{"id", images_.size() + 1},
                       {"file_name", path_from(path_, result.file)},
                       {"width", result.width},
                       {"height", result.height}});
    for (const Face& face : result.faces) add_annotation(face, result);
  }

  void finish() override {
    if (images_.empty()) return;
    Json json = {{"info", {{"description", "Faces labelled by freckle's model"}}},
                 {"licenses", Json::array()},
                 {"categories", Json::array({category()})},
                 {"images", nullptr},
                 {"annotations", nullptr}};
    json["images"] = std::move(images_);
    json["annotations"] = std::move(annotations_);
    io::write_atomically(path_, to_text(json) + '\n');
  }

 private:
  static constexpr int kCategory = 1;
  enum Visibility { kHidden = 1, kVisible = 2 };

  // COCO counts from the corner of the top left pixel.
  static double from_corner(float coordinate) { return rounded(coordinate + 0.5, kPixelSteps); }

  void add_annotation(const Face& face, const Result& result) {
    const std::span<const Point> points = points_of(face, result.all_points);
    point_count_ = static_cast<int>(points.size());
    Json triples;
    for (const Point point : points) {
      const double x = from_corner(point.x);
      const double y = from_corner(point.y);
      const bool is_inside = x >= 0 && y >= 0 && x <= result.width && y <= result.height;
      triples.push_back(x);
      triples.push_back(y);
      triples.push_back(is_inside ? kVisible : kHidden);
    }
    const Box& box = face.box;
    annotations_.push_back({{"id", annotations_.size() + 1},
                            {"image_id", images_.size()},
                            {"category_id", kCategory},
                            {"segmentation", Json::array()},
                            {"area", std::round(box.width * box.height)},
                            {"bbox",
                             {from_corner(box.x), from_corner(box.y),
                              rounded(box.width, kPixelSteps), rounded(box.height, kPixelSteps)}},
                            {"iscrowd", 0},
                            {"keypoints", triples},
                            {"num_keypoints", point_count_}});
  }

  [[nodiscard]] Json category() const {
    Json names;
    for (int i = 0; i < point_count_; ++i) {
      names.push_back(point_count_ == kKeypointCount ? std::string(kKeypointNames[i])
                                                     : point_name(i));
    }
    Json skeleton;
    for (const auto& [from, to] : lines_between(point_count_)) {
      skeleton.push_back({from + 1, to + 1});
    }
    return {{"id", kCategory},
            {"name", "face"},
            {"supercategory", ""},
            {"keypoints", names},
            {"skeleton", skeleton}};
  }

  std::string path_;
  int point_count_ = kKeypointCount;
  Json images_ = Json::array();
  Json annotations_ = Json::array();
};

}  // namespace

std::unique_ptr<Output> open_imglab(const std::string& path) {
  return std::make_unique<Imglab>(path);
}

std::unique_ptr<Output> open_coco(const std::string& path) { return std::make_unique<Coco>(path); }

}  // namespace freckle::app
