// Proposes places where a face may be. The model's first stage decides whether one is there.
#pragma once

#include <memory>
#include <vector>

#include "freckle/geometry.h"
#include "freckle/image.h"
#include "freckle/model.h"
#include "freckle/sampler.h"

namespace freckle {

struct Proposal {
  Placement square;  // The face's square (see keypoints.h).
  float score = 0;   // From 0 to 1.
};

inline constexpr float kLeastFaceWidth = 12;  // Pixels. No search goes below this.

struct Search {
  float min_face_width = 48;  // Pixels.
  // A search can be cut into slices of about equal cost, which together cover the image.
  int slice = 0;
  int slices = 1;
  // A coarse search is under half of the work, and gives faces lower scores.
  Detail detail = Detail::kFine;
  float leniency = 0;  // How far below the finder's threshold a proposal may score, in logits.
};

class Finder {
 public:
  virtual ~Finder() = default;

  // Replaces `proposals`, best first.
  virtual void find(const ImageView& image, const Search& search,
                    std::vector<Proposal>& proposals) = 0;

  // A better score for one of them, from a finder that can give it for less than the first stage.
  virtual float look_again(const ImageView& /*image*/, const Proposal& proposal) {
    return proposal.score;
  }
};

// What the network of a model's own finder costs for a whole image.
std::int64_t search_multiply_adds(const FinderSpec& finder, int width, int height,
                                  float min_face_width);

// The model's own finder. Throws Error if it has none.
std::unique_ptr<Finder> make_finder(const Model& model);

}  // namespace freckle
