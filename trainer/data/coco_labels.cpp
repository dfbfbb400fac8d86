#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "trainer/data/labels.h"
#include "trainer/data/part_names.h"

namespace freckle::train {
namespace {

using Json = nlohmann::json;

// Ids may be numbers or text.
const Json& id_in(const Json& object, const char* key, const Place& place) {
  const Json& id = object.at(key);
  if (id.is_structured()) place.fail(std::string("an ") + key + " is not a number or text");
  return id;
}

float number_of(const Json& value, const Place& place) {
  const double number = value.get<double>();
  if (!(std::abs(number) < 1e9)) place.fail("a number is too large to count pixels");
  return static_cast<float>(number);
}

// The point that each triple of an annotation is, by the category's id.
std::map<Json, std::vector<int>> read_skeletons(const Json& categories, const Place& place) {
  std::map<Json, std::vector<int>> skeletons;
  for (const Json& category : categories) {
    if (!category.contains("keypoints")) continue;
    PartNames names;
    for (const Json& name : category["keypoints"]) names.add(name.get<std::string>(), place);
    names.settle(place);
    std::vector<int>& points = skeletons[id_in(category, "id", place)];
    for (const Json& name : category["keypoints"]) {
      points.push_back(names.point_of(name.get<std::string>()));
    }
  }
  return skeletons;
}

// A visibility of 0 is a point without a label, wherever it lies: CVAT's "outside" keeps its place.
AllPoints read_points(const Json& triples, std::span<const int> skeleton, const Place& place) {
  if (triples.size() != 3 * skeleton.size()) {
    place.fail("a face has " + std::to_string(triples.size()) + " numbers for the " +
               std::to_string(skeleton.size()) + " keypoints that its category names");
  }
  AllPoints points = kNoPoints;
  for (std::size_t i = 0; i < skeleton.size(); ++i) {
    const auto number = [&](std::size_t part) {
      return number_of(triples.at(3 * i + part), place);
    };
    if (number(2) == 0) continue;
    if (is_labelled(points[skeleton[i]])) place.fail("a category names a point twice");
    points[skeleton[i]] = {number(0) - 0.5F, number(1) - 0.5F};  // COCO's origin is a corner.
  }
  return points;
}

std::vector<Label> read_coco(const Json& json, const Place& place) {
  if (json.is_array()) refuse_format(place.file, "a JSON list, as Label Studio exports");
  if (json.contains("shapes")) refuse_format(place.file, "LabelMe's JSON");
  if (!json.contains("annotations")) refuse_format(place.file, "JSON, but not COCO's");

  std::map<Json, const Json*> images;
  for (const Json& image : json.at("images")) {
    if (!images.emplace(id_in(image, "id", place), &image).second) {
      place.fail("two images have the id " + image["id"].dump());
    }
  }
  std::map<Json, std::vector<int>> skeletons = read_skeletons(json.at("categories"), place);
  std::vector<Label> labels;
  for (const Json& annotation : json["annotations"]) {
    if (!annotation.contains("keypoints") || annotation["keypoints"].empty()) continue;
    const auto found = images.find(id_in(annotation, "image_id", place));
    if (found == images.end()) place.fail("no image has the id " + annotation["image_id"].dump());
    const Json& image = *found->second;
    const auto side = [&](const char* key) {
      return image.contains(key) ? static_cast<int>(number_of(image[key], place)) : 0;
    };
    Label label{.image_file = image.at("file_name").get<std::string>(),
                .width = side("width"),
                .height = side("height")};
    if (label.image_file.empty()) place.fail("an image's file_name is empty");
    label.set_points(read_points(annotation["keypoints"],
                                 skeletons[id_in(annotation, "category_id", place)], place));
    labels.push_back(std::move(label));
  }
  if (labels.empty() && !json["annotations"].empty()) {
    refuse_format(place.file, "COCO's boxes or outlines, without keypoints");
  }
  return labels;
}

}  // namespace

std::vector<Label> parse_coco_labels(std::string_view text, std::string_view file) {
  text = plain_text(text, file);
  try {
    return read_coco(Json::parse(text), {file});
  } catch (const Json::exception& error) {
    if (text.find("}\n{") != std::string_view::npos && text.starts_with("{\"")) {
      refuse_format(file, "JSON Lines");
    }
    const std::string_view cause = error.what();  // After the library's code, in brackets.
    Place{file}.fail("bad COCO JSON:" + std::string(cause.substr(cause.find(']') + 1, 200)));
  }
}

}  // namespace freckle::train
