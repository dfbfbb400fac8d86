#include "trainer/learning/relabel.h"

#include <algorithm>
#include <optional>

#include "freckle/predictor.h"

namespace freckle::train {
namespace {

constexpr float kOutrightDisagreement = 0.25F;  // Mean distance, in the face's half-widths.

std::optional<Shape> opinion_of(Predictor& teacher, const MeanShape& mean,
                                const LabelledFace& face) {
  const auto labels = std::count_if(face.keypoints.begin(), face.keypoints.end(), is_labelled);
  const ImageView image = face.image->view();
  const Placement square =
      labels >= 2 ? fit_square(mean, face.keypoints) : Placement::whole(image.width, image.height);
  const Face opinion = teacher.predict(image, square);
  float distance = 0;
  for (int k = 0; k < kKeypointCount; ++k) {
    if (is_labelled(face.keypoints[k]))
      distance += length(opinion.keypoints[k] - face.keypoints[k]);
  }
  const bool agrees = distance <= kOutrightDisagreement * square.half_width() * labels;
  return agrees && opinion.score.value_or(1) > 0.5F ? std::optional(opinion.keypoints)
                                                    : std::nullopt;
}

}  // namespace

void relabel(FaceSet& faces, const Model& teacher, float share) {
  const MeanShape& mean = teacher.spec().mean_shape;
  std::vector<std::optional<Shape>> opinions(faces.size());
#pragma omp parallel
  {
    Predictor predictor(teacher);
#pragma omp for schedule(dynamic, 16)
    for (std::size_t i = 0; i < faces.size(); ++i)
      opinions[i] = opinion_of(predictor, mean, faces[i]);
  }

  MeanShape habit;
  PerKeypoint<float> counts{};
  for (std::size_t i = 0; i < faces.size(); ++i) {
    for (int k = 0; k < kKeypointCount && opinions[i]; ++k) {
      if (!is_labelled(faces[i].keypoints[k])) continue;
      const Placement square = fit_square(mean, *opinions[i]);
      habit[k] += square.to_crop(faces[i].keypoints[k]) - square.to_crop((*opinions[i])[k]);
      ++counts[k];
    }
  }

  FaceSet kept;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (!opinions[i]) continue;
    const Placement square = fit_square(mean, *opinions[i]);
    LabelledFace& face = kept.emplace_back(std::move(faces[i]));
    for (int k = 0; k < kKeypointCount; ++k) {
      Point point = (*opinions[i])[k];
      if (is_labelled(face.keypoints[k])) {
        const Point label =
            square.to_frame(square.to_crop(face.keypoints[k]) - 1 / counts[k] * habit[k]);
        point += (1 - share) * (label - point);
      }
      face.keypoints[k] = point;
    }
  }
  faces = std::move(kept);
}

}  // namespace freckle::train
