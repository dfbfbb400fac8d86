#include "freckle/predictor.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cascade.h"
#include "freckle/error.h"

namespace freckle {

namespace {

constexpr float kUsualDoubt = 0.045F;

struct Restart {
  CropPoint centre;
  float size = 1;
  float roll = 0;
};

constexpr std::array<Restart, 8> kRestarts = {{{{-0.3F, 0}},
                                               {{0.3F, 0}},
                                               {{0, -0.3F}},
                                               {{0, 0.3F}},
                                               {{}, 0.75F},
                                               {{}, 1.3F},
                                               {{}, 1, -0.5F},
                                               {{}, 1, 0.5F}}};

}  // namespace

struct Predictor::State {
  Model model;
  PredictorOptions options;
  std::unique_ptr<Finder> finder;
  Cascade cascade{model};

  // A still has no next frame to settle in, so a cascade goes round twice more now, and the two
  // results are averaged. A lone stage is the paper's model, which runs once.
  Face finish(const ImageView& image, const Face& rough) {
    if (model.spec().stages.size() == 1) return rough;
    const Face located = locate_both_ways(image, rough);
    const Face first = refine_both_ways(image, located, located.keypoints);
    return midway(first, refine_both_ways(image, locate_both_ways(image, first), first.keypoints));
  }

  // A hard face can settle in a false pose, which scores as well as the true one but is less sure
  // of its keypoints. So start again from squares nearby, and keep the surest result.
  Face surest_pose(const ImageView& image, Face face) {
    if (!face.score || cascade.doubt_of(face) < kUsualDoubt) return face;
    const Placement first = cascade.square_of(face.keypoints);
    for (const auto& [centre, size, roll] : kRestarts) {
      Face other =
          cascade.locate(image, Placement::square(first.to_frame(centre), size * first.half_width(),
                                                  first.roll() + roll));
      other = locate_both_ways(image, other);
      const bool is_better =
          cascade.doubt_of(other) < cascade.doubt_of(face) && *other.score >= *face.score - 0.02F;
      if (is_better && same_face(cascade.square_of(other.keypoints), first)) face = other;
    }
    return face;
  }

  // These two take a second opinion from the mirror image.
  Face locate_both_ways(const ImageView& image, const Face& rough) {
    const Placement square = cascade.square_of(rough.keypoints);
    return midway(cascade.locate(image, square), cascade.locate(image, square.mirrored()));
  }

  Face refine_both_ways(const ImageView& image, Face face, const Shape& guide) {
    Face in_mirror = face;
    cascade.refine(image, face, guide);
    cascade.refine(image, in_mirror, guide, true);
    return midway(face, in_mirror);
  }
};

Predictor::Predictor(const Model& model, PredictorOptions options, std::unique_ptr<Finder> finder)
    : state_(new State{model, options, std::move(finder)}) {
  if (!(options.min_face_width >= kLeastFaceWidth)) {
    throw Error("the narrowest face to look for must be at least 12 pixels");
  }
}

Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

std::vector<Face> Predictor::find(const ImageView& image) {
  check_image(image);
  if (!state_->finder) state_->finder = make_finder(state_->model);
  std::vector<Proposal> proposals;
  state_->finder->find(image, {state_->options.min_face_width}, proposals);

  Cascade& cascade = state_->cascade;
  std::vector<Face> candidates;
  for (const Proposal& proposal : proposals) {
    if (const auto face = cascade.verify(image, proposal.square)) candidates.push_back(*face);
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Face& a, const Face& b) { return a.score > b.score; });

  const auto square = [&](const Face& face) { return cascade.square_of(face.keypoints); };
  std::vector<Face> faces;
  for (const Face& candidate : candidates) {
    const auto is_same = [&, own = square(candidate)](const Face& face) {
      return same_face(square(face), own);
    };
    if (std::any_of(faces.begin(), faces.end(), is_same)) continue;
    faces.push_back(state_->finish(image, state_->surest_pose(image, candidate)));
    faces.back().score = candidate.score;
  }
  std::stable_sort(faces.begin(), faces.end(), [&](const Face& a, const Face& b) {
    return square(a).half_width() > square(b).half_width();
  });
  for (int id = 0; Face & face : faces) face.id = ++id;
  return faces;
}

Face Predictor::predict(const ImageView& image, const Placement& square) {
  check_image(image);
  Cascade& cascade = state_->cascade;
  Face face = cascade.locate(image, square);
  if (face.score) face = cascade.locate(image, cascade.square_of(face.keypoints));
  face = state_->finish(image, face);
  face.id = 1;
  return face;
}

}  // namespace freckle
