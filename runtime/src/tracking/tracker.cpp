#include "freckle/tracker.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "freckle/error.h"
#include "freckle/head_pose.h"
#include "separation.h"
#include "tracking/associator.h"
#include "tracking/detector.h"
#include "tracking/follower.h"
#include "tracking/frame_clock.h"

namespace freckle {
namespace {

// A face whose doubt grows by this much in a frame may have slipped into a false pose.
constexpr float kSuddenDoubt = 1.3F;

TrackerOptions checked(const TrackerOptions& options) {
  if (options.max_faces < 1 || options.max_faces > kMaxTrackedFaces) {
    throw Error("the number of faces must be from 1 to " + std::to_string(kMaxTrackedFaces));
  }
  if (!(options.min_face_size > 0 && options.min_face_size <= 1)) {
    throw Error("the least face size is a share of the frame: above 0, and at most 1");
  }
  if (!(options.field_of_view >= 1 && options.field_of_view < 180)) {
    throw Error("the field of view must be at least 1 and under 180 degrees");
  }
  if (!(options.smoothing_strength >= 0 && options.smoothing_strength <= 10)) {
    throw Error("the smoothing strength must be from 0 to 10");
  }
  return options;
}

}  // namespace

struct Tracker::State {
  State(const Model& model, const TrackerOptions& options, std::unique_ptr<Finder> finder)
      : options(checked(options)),
        cascade(model),
        verifier(cascade, options.min_score),
        follower(model, cascade, verifier),
        associator(options.max_faces),
        detector(model, finder ? std::move(finder) : make_finder(model), verifier, follower,
                 associator) {
    faces.reserve(options.max_faces);
    lost.reserve(options.max_faces);
  }

  void begin(const ImageView& image, double timestamp) {
    const double time = clock.advance(timestamp, is_smooth);
    if (image.width != frame.image.width || image.height != frame.image.height) {
      for (Track& track : associator.tracks()) {
        track.reframe(Placement::whole(frame.image.width, frame.image.height),
                      Placement::whole(image.width, image.height));
      }
      lens = Lens::of_frame(image.width, image.height, options.field_of_view);
      detector.plan(image, std::max(options.min_face_size * std::min(image.width, image.height),
                                    kNarrowestFace));
    }
    frame = {image, time};
    associator.forget_absent(time);
  }

  void follow_faces() {
    lost.clear();
    is_smooth = false;
    for (Track& track : associator.tracks()) {
      if (!track.is_seen()) continue;
      const FirstLook& before = track.last().first;
      const std::optional<Sighting> next = follower.follow(frame, track);
      if (!next || (!next->first.is_sure && next->first.doubt > kSuddenDoubt * before.doubt)) {
        lost.push_back(track.last().square);
      }
      is_smooth |= next && likeness(next->first.thumbnail, before.thumbnail) > kSameFace;
      next ? track.see(*next) : track.lose();
    }
    associator.lose_duplicates();
    if (lost.empty()) detector.look_for_a_hidden_face(frame);
    for (const Placement& square : lost) detector.search_near(frame, square);
  }

  void report() {
    faces.clear();
    for (Track& track : associator.tracks()) {
      if (!track.is_seen()) continue;
      const Estimate& seen = track.last().face;
      const Estimate smoothed = track.smooth(cascade.square_of(seen.keypoints),
                                             options.smooth ? options.smoothing_strength : 0);
      finished("smoothing");
      const Estimate& shown = options.smooth ? smoothed : seen;
      Face& face = faces.emplace_back(face_of(shown, cascade.square_of(shown.keypoints), lens));
      face.id = track.id();
      if (is_centred && face.pose) face.pose = track.centred(*face.pose);
      finished("pose");
    }
  }

  void finished(std::string_view step) const {
    if (profiler != nullptr) profiler->finished(step);
  }

  TrackerOptions options;
  Cascade cascade;
  Verifier verifier;
  Follower follower;
  Associator associator;
  Detector detector;
  Profiler* profiler = nullptr;

  Frame frame;
  Lens lens;
  FrameClock clock;
  bool is_smooth = false;
  bool is_centred = false;
  std::vector<Placement> lost;  // Where faces were that this frame has lost, or may have misplaced.
  std::vector<Face> faces;
};

Tracker::Tracker(const Model& model, TrackerOptions options, std::unique_ptr<Finder> finder)
    : state_(std::make_unique<State>(model, options, std::move(finder))) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

std::span<const Face> Tracker::track(const ImageView& frame, double time) {
  check_image(frame);
  state_->begin(frame, time);
  if (state_->cascade.spec().has_score()) {
    state_->follow_faces();
  } else {  // It cannot tell when it has lost a face, so only the finder places it.
    for (Track& track : state_->associator.tracks()) track.lose();
    state_->detector.forget();
  }
  state_->detector.search(state_->frame);
  state_->report();
  return state_->faces;
}

void Tracker::reset() {
  state_->associator.clear();
  state_->detector.reset();
  state_->clock = {};
}

void Tracker::recentre() {
  state_->is_centred = true;
  for (Track& track : state_->associator.tracks()) track.recentre();
}

void Tracker::set_smoothing(bool on) { state_->options.smooth = on; }

void Tracker::set_profiler(Profiler* profiler) {
  state_->profiler = profiler;
  state_->cascade.set_profiler(profiler);
  state_->detector.set_profiler(profiler);
}

}  // namespace freckle
