// A corpus as the nets learn from it: where each face lies in its image, and how often it is shown.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trainer/corpus/corpus.h"

namespace freckle::train {

// The square that frames a face as Kaggle does, by its eyes and mouth.
Placement square_by_anchors(const LabelledFace& face);

// Of the first set.
MeanShape mean_shape_of(const Corpus& corpus, Framing framing);

// A face to learn from. It points into its corpus.
struct Subject {
  const LabelledFace* face = nullptr;
  int set = 0;
  float weight = 1;
  Placement square;        // Fitted to the labels; the whole image if they are too few.
  Placement first_square;  // What the first stage is given.
  Shape shape;             // The labels, with the mean shape where they are missing.
  bool is_crop = false;    // Its image ends just outside its square, which is only a guess.
};

struct Subjects {
  std::vector<Subject> train;
  std::vector<Subject> pretrain;  // With the sets that serve pretraining alone.
  std::vector<Subject> validation;
  std::vector<const GreyImage*> non_faces;
  std::vector<std::string> set_names;
};

// `model` gives the squares. Throws Error if there is nothing to train or validate on.
Subjects subjects_of(const Corpus& corpus, Framing framing, const ModelSpec& model);

// The subjects of the named sets, weighted so that each set has its share. All, if none is named.
std::vector<Subject> with_shares(std::vector<Subject> subjects,
                                 const std::vector<std::string>& set_names,
                                 const std::map<std::string, float>& shares);

// `count` draws, evenly spaced along the subjects' weights from `phase`, which is within 0 to 1.
std::vector<const Subject*> draw_by_weight(const std::vector<Subject>& subjects, std::size_t count,
                                           double phase);

// Text that differs whenever any pixel, label or weight does.
std::string fingerprint_of(const Subjects& subjects);

}  // namespace freckle::train
