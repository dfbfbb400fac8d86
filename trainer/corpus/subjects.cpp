#include "trainer/corpus/subjects.h"

#include <algorithm>
#include <cmath>

#include "freckle/error.h"
#include "trainer/corpus/digest.h"

namespace freckle::train {
namespace {

constexpr int kLeastLabels = 3;  // To place a face by.
constexpr float kLeastFrontal =
    0.9F;  // The cosine of the most that a face of the mean shape turns.

// Where Kaggle's framing puts the eyes and the mouth.
constexpr MeanShape kKaggleAnchors = [] {
  MeanShape anchors;
  anchors[kLeftEyeCenter] = {0.375F, -0.21F};
  anchors[kRightEyeCenter] = {-0.375F, -0.21F};
  anchors[kMouthLeftCorner] = {0.32F, 0.59F};
  anchors[kMouthRightCorner] = {-0.32F, 0.59F};
  return anchors;
}();

Placement whole_image(const LabelledFace& face) {
  return Placement::whole(face.image->width, face.image->height);
}

struct Placer {
  const DataRecipe& recipe;
  int set;
  Framing framing;
  const ModelSpec& model;

  void add(const FaceSet& faces, std::vector<Subject>& subjects) const {
    for (const LabelledFace& face : faces) {
      const auto labels = std::ranges::count_if(face.keypoints, is_labelled);
      const bool is_placed =
          labels >= kLeastLabels && model.square_of(face.keypoints).half_width() > 1;
      if (recipe.role == Role::kFaces && !is_placed) continue;
      const Placement whole = whole_image(face);
      Subject subject{&face, set, recipe.weight * emphasis_of(recipe, face)};
      subject.is_crop = recipe.role == Role::kCrops;
      subject.square =
          is_placed ? model.square_of(face.keypoints)
                    : Placement{whole.to_frame(recipe.centre), whole.right, whole.down}.scaled(
                          recipe.width);
      subject.first_square = framing == Framing::kLabels ? subject.square : whole;
      for (int k = 0; k < kKeypointCount; ++k) {
        const Point label = face.keypoints[k];
        subject.shape[k] =
            is_labelled(label) ? label : subject.square.to_frame(model.mean_shape[k]);
      }
      subjects.push_back(subject);
    }
  }
};

}  // namespace

Placement square_by_anchors(const LabelledFace& face) {
  Shape anchors = face.keypoints;
  for (int k = 0; k < kKeypointCount; ++k) {
    if (kKaggleAnchors[k] == CropPoint{}) anchors[k] = kUnlabelled;
  }
  return fit_square(kKaggleAnchors, anchors);
}

MeanShape mean_shape_of(const Corpus& corpus, Framing framing) {
  MeanShape mean;
  float count = 0;
  for (const LabelledFace& face : corpus.front().train) {
    if (!is_fully_labelled(face) || (face.axes && face.axes->back.z < kLeastFrontal)) continue;
    const Placement square =
        framing == Framing::kLabels ? square_by_anchors(face) : whole_image(face);
    if (!(square.half_width() > 1)) continue;
    for (int k = 0; k < kKeypointCount; ++k) mean[k] += square.to_crop(face.keypoints[k]);
    ++count;
  }
  if (count == 0) throw Error(corpus.front().recipe.name + ": no face has all 15 keypoints");
  // Symmetric, so that a face and its mirror image get the same square.
  MeanShape symmetric;
  for (int k = 0; k < kKeypointCount; ++k) {
    const CropPoint twin = mean[kMirroredKeypoint[k]];
    symmetric[k] = 0.5F / count * (mean[k] + CropPoint{-twin.x, twin.y});
  }
  return symmetric;
}

Subjects subjects_of(const Corpus& corpus, Framing framing, const ModelSpec& model) {
  Subjects subjects;
  for (const DataSet& set : corpus) {
    const Placer placer{set.recipe, static_cast<int>(subjects.set_names.size()), framing, model};
    subjects.set_names.push_back(set.recipe.name);
    if (set.recipe.role == Role::kNonFaces) {
      const auto repeats = static_cast<std::size_t>(std::ceil(set.recipe.weight));
      for (const LabelledFace& scene : set.train) {
        subjects.non_faces.insert(subjects.non_faces.end(), repeats, scene.image.get());
      }
      continue;
    }
    if (set.recipe.role != Role::kCrops) placer.add(set.train, subjects.pretrain);
    if (set.recipe.role == Role::kPretraining) continue;
    placer.add(set.train, subjects.train);
    // A relabelled set's validation labels are still in the old convention.
    if (set.recipe.relabel == 0) placer.add(set.validation, subjects.validation);
  }
  if (subjects.train.empty() || subjects.validation.empty()) {
    throw Error(corpus.front().recipe.name +
                ": there are too few labelled faces to both train and validate; add faces, or "
                "change 'holdout'");
  }
  return subjects;
}

std::vector<Subject> with_shares(std::vector<Subject> subjects,
                                 const std::vector<std::string>& set_names,
                                 const std::map<std::string, float>& shares) {
  if (shares.empty()) return subjects;
  std::vector<double> totals(set_names.size());
  for (const Subject& subject : subjects) totals[subject.set] += subject.weight;
  for (Subject& subject : subjects) {
    const auto share = shares.find(set_names[subject.set]);
    subject.weight *=
        share == shares.end() ? 0 : static_cast<float>(share->second / totals[subject.set]);
  }
  std::erase_if(subjects, [](const Subject& subject) { return subject.weight == 0; });
  return subjects;
}

std::vector<const Subject*> draw_by_weight(const std::vector<Subject>& subjects, std::size_t count,
                                           double phase) {
  double total = 0;
  for (const Subject& subject : subjects) total += subject.weight;
  std::vector<const Subject*> drawn;
  for (const Subject& subject : subjects) {
    phase += subject.weight * static_cast<double>(count) / total;
    drawn.resize(std::min(count, static_cast<std::size_t>(phase)), &subject);
  }
  return drawn;
}

std::string fingerprint_of(const Subjects& subjects) {
  Digest digest;
  for (const auto* list : {&subjects.train, &subjects.pretrain, &subjects.validation}) {
    digest.add_value(list->size());
    for (const Subject& subject : *list) {
      digest.add(*subject.face);
      digest.add_value(subject.shape, subject.first_square, subject.weight, subject.set,
                       subject.is_crop);
    }
  }
  for (const GreyImage* scene : subjects.non_faces) digest.add(*scene);
  for (const std::string& name : subjects.set_names) digest.add(name);
  return digest.text();
}

}  // namespace freckle::train
