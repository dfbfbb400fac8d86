// Runs a model on labelled faces, through the runtime, from each of the places where it can start.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "freckle/model.h"
#include "trainer/evaluation/scores.h"

namespace freckle::train {

enum class Start {
  kWholeImage,  // The image is the face's square, as Kaggle's are.
  kLabelBox,    // An upright square that follows from the labels' bounding box alone.
  kSearch,      // Nothing is given.
};

// "whole", "box" or "find".
std::string_view name_of(Start start);
// Such as "from the whole image".
std::string_view description_of(Start start);

// Whether every image has the size of Kaggle's.
bool is_kaggle_sized(const FaceSet& faces);

// Matches the bounding box of the labels to that of the same points in the mean shape.
Placement square_from_box(const MeanShape& mean, const Shape& labels);

// From kWholeImage or kLabelBox. It leaves out faces with too few labels to score from there.
std::vector<Outcome> predict_faces(const Model& model, const FaceSet& faces, Start start);

// The same for no model at all: the mean shape, in the square that a model would be given.
std::vector<Outcome> guess_mean_shape(const MeanShape& mean, const FaceSet& faces, Start start);

// Every face in an image, largest first. Several threads may call it at once.
using FaceSearch = std::function<std::vector<Face>(const ImageView&)>;

// What `search` sees in each face's image, on all cores.
std::vector<std::vector<Face>> search_each(const FaceSearch& search, const FaceSet& faces);

// A face is found if the best match for its labels has an error under 50%. It leaves out faces
// whose error has no unit.
std::vector<Outcome> search_for_faces(const FaceSearch& search, const FaceSet& faces);

// The names of the images in which `search` sees a face.
std::vector<std::string> images_with_faces(const FaceSearch& search, const FaceSet& images);

// Missed faces, then the others by falling error.
void sort_worst_first(std::vector<Outcome>& outcomes);

}  // namespace freckle::train
