#include "trainer/paper/kaggle_split.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "trainer/data/stable_hash.h"
#include "trainer/data/text.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;

KaggleSplit divide(const fs::path& file, std::uint64_t seed) {
  KaggleSplit split;
  std::ranges::partition_copy(read_faces(file), std::back_inserter(split.training),
                              std::back_inserter(split.partial), is_fully_labelled);
  split.test = split_off(split.training, 300.0 / 2140, seed);
  split.validation = split_off(split.training, 300.0 / 1840, seed);
  if (split.test.empty() || split.validation.empty()) {
    Place{file.string()}.fail("it has too few faces with all 15 points to divide in three");
  }
  return split;
}

FaceSet read_fully_labelled(const fs::path& file) {
  FaceSet faces = read_faces(file);
  if (const auto face = std::ranges::find_if_not(faces, is_fully_labelled); face != faces.end()) {
    Place{file.string()}.fail(face->name + " lacks some points; move such faces to partial.csv");
  }
  return faces;
}

KaggleSplit read_or_divide(const fs::path& path, std::uint64_t seed) {
  if (!fs::is_directory(path)) return divide(path, seed);
  if (fs::exists(path / "train.csv")) {
    return {read_fully_labelled(path / "train.csv"), read_fully_labelled(path / "valid.csv"),
            read_fully_labelled(path / "test.csv"),
            fs::exists(path / "partial.csv") ? read_faces(path / "partial.csv") : FaceSet()};
  }
  for (const char* name : {"training.csv", "training.zip"}) {
    if (fs::exists(path / name)) return divide(path / name, seed);
  }
  Place{path.string()}.fail(
      "the folder has neither Kaggle's training.csv or training.zip, nor a split in train.csv, "
      "valid.csv and test.csv");
}

}  // namespace

KaggleSplit read_kaggle_split(const fs::path& path, std::uint64_t seed) {
  KaggleSplit split = read_or_divide(path, seed);
  const auto image_of = [](const LabelledFace& face) {
    return hash_bytes<std::uint8_t>(face.image->pixels);
  };
  std::set<std::uint64_t> unseen;
  for (const FaceSet* faces : {&split.validation, &split.test}) {
    for (const LabelledFace& face : *faces) unseen.insert(image_of(face));
  }
  std::erase_if(split.partial,
                [&](const LabelledFace& face) { return unseen.contains(image_of(face)); });

  std::uint64_t& hash = split.fingerprint;
  for (const FaceSet* faces : {&split.training, &split.validation, &split.test, &split.partial}) {
    for (const LabelledFace& face : *faces) {
      hash = hash_bytes<Point>(face.keypoints, hash_bytes<std::uint8_t>(face.image->pixels, hash));
    }
  }
  return split;
}

}  // namespace freckle::train
