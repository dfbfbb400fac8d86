// Stops labels that are plainly wrong, which would otherwise train without a word. A few poor faces
// pass: every real set has some. Each check throws Error with the cause and the rows.
#pragma once

#include <string>
#include <vector>

#include "trainer/data/face_set.h"
#include "trainer/data/place.h"

namespace freckle::train {

// Faces, with what their label file says beyond the labels.
struct ListedSet {
  struct Row {
    std::string place;  // Such as "faces.csv, line 3".
    int width = 0;      // Of the image that was labelled, or 0 if the format does not say.
    int height = 0;
  };

  FaceSet faces;
  std::vector<Row> rows;  // One for each face.

  // Such as "faces.csv, line 3 (a.jpg)".
  [[nodiscard]] std::string where(std::size_t face) const;
};

struct Suspect {
  std::size_t face = 0;
  float badness = 0;
};

// Whether so many wrong faces show a habit, not slips: most of them, or a tenth and at least three.
bool is_habit(std::size_t wrong, std::size_t judged);

// Throws `cause`, followed by the worst few suspects.
[[noreturn]] void refuse(const ListedSet& set, std::vector<Suspect> suspects, const Place& place,
                         const std::string& cause);

// What needs no image: stand-ins for missing points, and left for right.
void check_labels(const ListedSet& set, const Place& place);

// That a face's labels could be for its image.
void check_labels_fit(const ListedSet& set, std::size_t face);

}  // namespace freckle::train
