#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "freckle/error.h"
#include "trainer/data/face_set.h"
#include "trainer/data/stable_hash.h"

namespace freckle::train {

FaceSet split_off(FaceSet& faces, double share, std::uint64_t seed) {
  if (!(share >= 0 && share <= 1)) {
    throw Error(fmt::format("the share to hold out is {}, not between 0 and 1", share));
  }
  // Ordered by hash, since std::shuffle differs between standard libraries.
  std::map<std::pair<std::uint64_t, std::string>, long> face_counts;
  for (const LabelledFace& face : faces) {
    ++face_counts[{stable_hash(face.photograph, seed), face.photograph}];
  }

  std::set<std::string> chosen;
  long room = std::lround(share * static_cast<double>(faces.size()));
  for (const auto& [key, count] : face_counts) {
    if (count > room) continue;
    chosen.insert(key.second);
    room -= count;
  }

  FaceSet kept;
  FaceSet taken;
  for (LabelledFace& face : faces) {
    (chosen.contains(face.photograph) ? taken : kept).push_back(std::move(face));
  }
  faces = std::move(kept);
  return taken;
}

}  // namespace freckle::train
