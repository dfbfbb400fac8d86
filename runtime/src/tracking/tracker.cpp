#include "freckle/tracker.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "freckle/error.h"
#include "freckle/head_pose.h"
#include "tracking/frame_clock.h"
#include "tracking/roster.h"
#include "tracking/schedule.h"
#include "tracking/scout.h"
#include "tracking/spotter.h"

namespace freckle {
namespace {

// A face that stays unlikely for longer is taken for background.
constexpr float kMostDoubtedSeconds = 1;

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
        spotter(model, options.min_score),
        roster(options.max_faces),
        scout(options, finder ? std::move(finder) : make_finder(model), spotter, roster) {
    faces.reserve(options.max_faces);
  }

  void begin(const ImageView& next, double time) {
    if (next.width != frame.width || next.height != frame.height) {
      for (Track& track : roster.tracks()) {
        track.rescale({static_cast<float>(next.width) / static_cast<float>(frame.width),
                       static_cast<float>(next.height) / static_cast<float>(frame.height)});
      }
      lens = Lens::of_frame(next.width, next.height, options.field_of_view);
    }
    frame = next;
    schedule.advance();
    roster.advance(clock.advance(time));
  }

  std::optional<Sighting> follow(const Track& track) {
    if (track.is_steady() && !schedule.is_check()) {
      if (std::optional<Sighting> sighting = spotter.glance(frame, track)) return sighting;
    }
    const std::optional<Sighting> rough = spotter.follow(frame, track);
    if (!rough) return std::nullopt;
    return spotter.refine(frame, *rough, track.guide(*rough));
  }

  void follow_faces() {
    for (Track& track : roster.tracks()) {
      if (!track.seen_last_frame()) continue;
      if (const std::optional<Sighting> sighting = follow(track)) track.see(*sighting);
      if (track.doubted_seconds() > kMostDoubtedSeconds) track.lose();
    }
    roster.lose_duplicates();
  }

  void report() {
    faces.clear();
    for (Track& track : roster.tracks()) {
      if (!track.seen()) continue;
      const Shape smoothed = track.smooth(options.smoothing_strength);
      if (track.id() == 0) continue;
      Estimate estimate = track.last().face;
      if (options.smooth) estimate.keypoints = smoothed;
      finished("smoothing");
      faces.push_back(face_of(estimate, track.last().square, lens));
      faces.back().id = track.id();
      if (faces.back().pose) faces.back().pose = track.centred(*faces.back().pose);
      finished("pose");
    }
    std::ranges::sort(faces, {}, &Face::id);
  }

  void finished(std::string_view step) const {
    if (profiler != nullptr) profiler->finished(step);
  }

  TrackerOptions options;
  Spotter spotter;
  Roster roster;
  Scout scout;
  Profiler* profiler = nullptr;

  ImageView frame;
  Lens lens;
  FrameClock clock;
  Schedule schedule;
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
  // A model without a score cannot tell when it has lost a face, so only the finder places it.
  if (state_->spotter.has_score()) {
    state_->follow_faces();
    state_->scout.look_for_a_hidden_face(frame);
  }
  state_->scout.search(frame, state_->schedule);
  state_->roster.judge_trials();
  state_->report();
  return state_->faces;
}

void Tracker::reset() {
  state_->roster.clear();
  state_->clock = {};
  state_->schedule = {};
  state_->scout.reset();
}

void Tracker::recentre() {
  for (Track& track : state_->roster.tracks()) track.recentre();
}

void Tracker::set_smoothing(bool on) { state_->options.smooth = on; }

void Tracker::set_profiler(Profiler* profiler) {
  state_->profiler = profiler;
  state_->spotter.set_profiler(profiler);
  state_->scout.set_profiler(profiler);
}

}  // namespace freckle
