#include "trainer/evaluation/submission.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "freckle/predictor.h"
#include "trainer/data/csv.h"
#include "trainer/data/labels.h"

namespace freckle::train {
namespace {

std::map<int, Shape> predict_by_id(const Model& model, const std::string& file) {
  const std::string text = read_text(file);
  CsvReader csv(text, file, "ImageId");
  const std::size_t pixels = csv.column("Image");
  Predictor predictor(model);
  std::map<int, Shape> shapes;
  while (csv.next_row()) {
    const int id = csv.count("ImageId");
    const GreyImage image = parse_kaggle_image(csv.cell(pixels), csv.place());
    const Face face = predictor.predict(image.view(), Placement::whole(image.width, image.height));
    if (!shapes.emplace(id, face.keypoints).second) {
      csv.place().fail(fmt::format("ImageId {} appears twice", id));
    }
  }
  return shapes;
}

float coordinate_of(const Shape& shape, std::string_view feature, const Place& place) {
  const std::string wanted = simplified(feature);
  for (int k = 0; k < kKeypointCount; ++k) {
    const std::string name = simplified(kKeypointNames[k]);
    if (wanted == name + "x") return shape[k].x;
    if (wanted == name + "y") return shape[k].y;
  }
  place.fail(fmt::format("FeatureName is {}, not a coordinate such as nose_tip_x", cited(feature)));
}

}  // namespace

std::string kaggle_submission(const Model& model, const std::filesystem::path& test_images,
                              const std::filesystem::path& lookup_table) {
  const std::map<int, Shape> shapes = predict_by_id(model, test_images.string());
  const std::string file = lookup_table.string();
  const std::string text = read_text(file);
  CsvReader csv(text, file, "RowId");
  const std::size_t feature = csv.column("FeatureName");

  std::string submission = "RowId,Location\n";
  std::set<int> rows;
  while (csv.next_row()) {
    const int row = csv.count("RowId");
    if (!rows.insert(row).second) csv.place().fail(fmt::format("RowId {} appears twice", row));
    const int image = csv.count("ImageId");
    if (!shapes.contains(image)) {
      csv.place().fail(fmt::format("{} has no ImageId {}", test_images.string(), image));
    }
    // Kaggle refuses a location outside the image.
    const float location = coordinate_of(shapes.at(image), csv.cell(feature), csv.place());
    submission += fmt::format("{},{:.4f}\n", row, std::clamp<float>(location, 0, kKaggleSide));
  }
  if (rows.empty()) Place{file}.fail("it lists no rows");
  return submission;
}

}  // namespace freckle::train
