#include "trainer/evaluation/outcomes.h"

#include <algorithm>
#include <array>

#include "freckle/predictor.h"
#include "trainer/data/labels.h"
#include "trainer/data/parallel.h"

namespace freckle::train {
namespace {

constexpr double kFoundBelowPercent = 50;

std::optional<Face> best_match(const std::vector<Face>& candidates, const Shape& truth) {
  std::optional<Face> best;
  double least = kFoundBelowPercent;
  for (const Face& candidate : candidates) {
    if (const double error = error_percent(truth, candidate.keypoints); error < least) {
      least = error;
      best = candidate;
    }
  }
  return best;
}

template <class Predict>
std::vector<Outcome> start_each(const MeanShape& mean, const FaceSet& faces, Start start,
                                const Predict& predict) {
  const bool whole = start == Start::kWholeImage;
  std::vector<Outcome> outcomes;
  for (const LabelledFace& face : faces) {
    const Shape& labels = face.keypoints;
    if (whole ? std::ranges::none_of(labels, is_labelled) : !has_error_unit(labels)) continue;
    const Placement square = whole ? Placement::whole(face.image->width, face.image->height)
                                   : square_from_box(mean, labels);
    outcomes.push_back({face, predict(face.image->view(), square)});
  }
  return outcomes;
}

}  // namespace

std::string_view name_of(Start start) {
  constexpr std::array<std::string_view, 3> kNames = {"whole", "box", "find"};
  return kNames[static_cast<int>(start)];
}

std::string_view description_of(Start start) {
  if (start == Start::kWholeImage) return "from the whole image";
  return start == Start::kLabelBox ? "from a box round the labels" : "found by a search";
}

bool is_kaggle_sized(const FaceSet& faces) {
  return std::ranges::all_of(faces, [](const LabelledFace& face) {
    return face.image->width == kKaggleSide && face.image->height == kKaggleSide;
  });
}

Placement square_from_box(const MeanShape& mean, const Shape& labels) {
  Shape usual = kUnlabelledShape;
  for (int k = 0; k < kKeypointCount; ++k) {
    if (is_labelled(labels[k])) usual[k] = Placement{}.to_frame(mean[k]);
  }
  const Bounds from = bounding_box(usual);
  const Bounds to = bounding_box(labels);
  const float half_width = length(to.size) / length(from.size);
  return Placement::square(to.centre - half_width * from.centre, half_width);
}

std::vector<Outcome> predict_faces(const Model& model, const FaceSet& faces, Start start) {
  Predictor predictor(model);
  return start_each(model.spec().mean_shape, faces, start,
                    [&](const ImageView& image, const Placement& square) {
                      return predictor.predict(image, square);
                    });
}

std::vector<Outcome> guess_mean_shape(const MeanShape& mean, const FaceSet& faces, Start start) {
  return start_each(mean, faces, start, [&](const ImageView&, const Placement& square) {
    Face face;
    for (int k = 0; k < kKeypointCount; ++k) face.keypoints[k] = square.to_frame(mean[k]);
    return face;
  });
}

std::vector<std::vector<Face>> search_each(const FaceSearch& search, const FaceSet& faces) {
  const auto repeats = [&](std::size_t i) { return i > 0 && faces[i].image == faces[i - 1].image; };
  std::vector<std::vector<Face>> seen(faces.size());
  for_each_in_parallel(faces.size(), [&](std::size_t i) {
    if (!repeats(i)) seen[i] = search(faces[i].image->view());
  });
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (repeats(i)) seen[i] = seen[i - 1];
  }
  return seen;
}

std::vector<Outcome> search_for_faces(const FaceSearch& search, const FaceSet& faces) {
  const std::vector<std::vector<Face>> seen = search_each(search, faces);
  std::vector<Outcome> outcomes;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Shape& truth = faces[i].keypoints;
    if (has_error_unit(truth)) outcomes.push_back({faces[i], best_match(seen[i], truth)});
  }
  return outcomes;
}

std::vector<std::string> images_with_faces(const FaceSearch& search, const FaceSet& images) {
  const std::vector<std::vector<Face>> seen = search_each(search, images);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (!seen[i].empty()) names.push_back(images[i].name);
  }
  return names;
}

void sort_worst_first(std::vector<Outcome>& outcomes) {
  std::ranges::stable_sort(outcomes, std::greater(), [](const Outcome& outcome) {
    if (!outcome.prediction) return std::numeric_limits<double>::infinity();
    const double error = error_percent(outcome.truth.keypoints, outcome.prediction->keypoints);
    return std::isnan(error) ? -1 : error;
  });
}

}  // namespace freckle::train
