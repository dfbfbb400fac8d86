#include "trainer/corpus/corpus.h"

#include <algorithm>

#include "freckle/error.h"
#include "trainer/data/stable_hash.h"

namespace freckle::train {
namespace {

constexpr float kDefaultHoldout = 0.1F;
constexpr int kLeastLabels = 3;  // To place a face by.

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

Placement square_by_anchors(const LabelledFace& face) {
  Shape anchors = face.keypoints;
  for (int k = 0; k < kKeypointCount; ++k) {
    if (kKaggleAnchors[k] == CropPoint{}) anchors[k] = kUnlabelled;
  }
  return fit_square(kKaggleAnchors, anchors);
}

void add_subjects(const FaceSet& faces, Subject subject, bool needs_labels, Framing framing,
                  const MeanShape& mean, std::vector<Subject>& subjects) {
  for (const LabelledFace& face : faces) {
    const auto labels = std::count_if(face.keypoints.begin(), face.keypoints.end(), is_labelled);
    const bool is_placed =
        labels >= kLeastLabels && fit_square(mean, face.keypoints).half_width() > 1;
    if (needs_labels && !is_placed) continue;
    subject.face = &face;
    subject.square = is_placed ? fit_square(mean, face.keypoints) : whole_image(face);
    subject.first_square = framing == Framing::kLabels ? subject.square : whole_image(face);
    for (int k = 0; k < kKeypointCount; ++k) {
      const Point label = face.keypoints[k];
      subject.shape[k] = is_labelled(label) ? label : subject.square.to_frame(mean[k]);
    }
    subjects.push_back(subject);
  }
}

}  // namespace

Corpus read_corpus(const Recipe& recipe, const std::filesystem::path& folder) {
  Corpus corpus;
  for (const DataRecipe& data : recipe.data) {
    const auto read = data.role == Role::kNonFaces ? read_images : read_faces;
    DataSet set{data, read(folder / data.path)};
    if (data.validation.empty()) {
      const float share = data.holdout == 0 && corpus.empty() ? kDefaultHoldout : data.holdout;
      set.validation = split_off(set.train, share, recipe.seed);
    } else {
      set.validation = read(folder / data.validation);
    }
    corpus.push_back(std::move(set));
  }
  return corpus;
}

MeanShape mean_shape_of(const Corpus& corpus, Framing framing) {
  MeanShape mean;
  float count = 0;
  for (const LabelledFace& face : corpus.front().train) {
    if (!is_fully_labelled(face)) continue;
    const Placement square =
        framing == Framing::kLabels ? square_by_anchors(face) : whole_image(face);
    if (!(square.half_width() > 1)) continue;
    for (int k = 0; k < kKeypointCount; ++k) mean[k] += square.to_crop(face.keypoints[k]);
    ++count;
  }
  if (count == 0) throw Error(corpus.front().recipe.path + ": no face has all 15 keypoints");
  // Symmetric, so that a face and its mirror image get the same square.
  MeanShape symmetric;
  for (int k = 0; k < kKeypointCount; ++k) {
    const CropPoint twin = mean[kMirroredKeypoint[k]];
    symmetric[k] = 0.5F / count * (mean[k] + CropPoint{-twin.x, twin.y});
  }
  return symmetric;
}

Subjects subjects_of(const Corpus& corpus, Framing framing, const MeanShape& mean) {
  Subjects subjects;
  for (int index = 0; const DataSet& set : corpus) {
    const Subject member{.set = index++, .weight = set.recipe.weight};
    if (set.recipe.role == Role::kNonFaces) {
      for (const LabelledFace& scene : set.train) subjects.non_faces.push_back(scene.image.get());
      continue;
    }
    const bool is_supervised = set.recipe.role == Role::kFaces;
    add_subjects(set.train, member, is_supervised, framing, mean, subjects.pretrain);
    if (!is_supervised) continue;
    add_subjects(set.train, member, true, framing, mean, subjects.train);
    if (set.recipe.relabel > 0) continue;  // Its validation labels are still in the old convention.
    add_subjects(set.validation, member, true, framing, mean, subjects.validation);
  }
  if (subjects.train.empty() || subjects.validation.empty()) {
    throw Error(corpus.front().recipe.path +
                ": there are too few labelled faces to both train and validate; add faces, or "
                "change 'holdout'");
  }
  return subjects;
}

std::string describe(const std::vector<Subject>& subjects) {
  std::uint64_t hash = 0;
  for (const Subject& subject : subjects) {
    const ImageView image = subject.face->image->view();
    hash = hash_bytes<std::uint8_t>({image.row(image.height / 2), 1UL * image.width}, hash);
    hash = hash_bytes<Point>(subject.shape, hash);
    hash = hash_bytes<Placement>({&subject.first_square, 1}, hash);
    hash = hash_bytes<float>({&subject.weight, 1}, hash + subject.set);
  }
  return std::to_string(hash);
}

}  // namespace freckle::train
