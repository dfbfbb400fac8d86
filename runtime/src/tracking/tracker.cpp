#include "freckle/tracker.h"

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "freckle/error.h"
#include "freckle/head_pose.h"
#include "tracking/frame_clock.h"
#include "tracking/roster.h"
#include "tracking/search_schedule.h"
#include "tracking/spotter.h"

namespace freckle {
namespace {

// A face that stays unlikely for longer is taken for background.
constexpr float kMostDoubtedSeconds = 1;

// How many proposals may fail before a frame's search ends.
constexpr int kFailuresInSlice = 2;
constexpr int kFailuresInFrame = 8;

constexpr int kSpareFaces = 4;  // Confirmed beyond max_faces, to choose the nearest among.
constexpr std::size_t kUsualMostProposals = 256;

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
  return options;
}

}  // namespace

struct Tracker::State {
  State(const Model& model, const TrackerOptions& options, std::unique_ptr<Finder> finder)
      : options(checked(options)),
        spotter(model),
        finder(finder ? std::move(finder) : make_finder(model)),
        roster(options.max_faces) {
    proposals.reserve(kUsualMostProposals);
    newcomers.reserve(options.max_faces + kSpareFaces);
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
    roster.advance(clock.advance(time));
  }

  void follow_faces() {
    for (Track& track : roster.tracks()) {
      if (!track.seen_last_frame()) continue;
      const std::optional<Sighting> rough = spotter.follow(frame, track);
      if (rough) track.see(spotter.refine(frame, *rough, track.guide(*rough)));
      if (track.doubted_seconds() > kMostDoubtedSeconds) track.lose();
    }
    roster.lose_duplicates();
  }

  // A face usually comes back where it vanished, perhaps at an angle that the finder would miss.
  // The hidden ones take turns.
  void look_for_a_hidden_face() {
    const std::span<Track> tracks = roster.tracks();
    for (std::size_t tried = 0; tried < tracks.size() && roster.room() > 0; ++tried) {
      const Track& track = tracks[++hidden_turn % tracks.size()];
      if (track.seen() || track.seen_last_frame() || claimed(track.last().square)) continue;
      if (enlist(track.last().square)) admit_newcomers();
      return;
    }
  }

  void search() {
    const std::optional<int> slice = schedule.advance();
    const auto shorter_side = static_cast<float>(std::min(frame.width, frame.height));
    const float min_width = std::max(options.min_face_size * shorter_side, kNarrowestFace);
    if (roster.room() == options.max_faces) {
      search({min_width}, kFailuresInFrame);
    } else if (slice &&
               (roster.room() > 0 || std::ranges::any_of(roster.tracks(), &Track::in_doubt))) {
      search({min_width, *slice, SearchSchedule::kSlices}, kFailuresInSlice);
    }
  }

  void search(const Search& where, int failures_left) {
    finder->find(frame, where, proposals);
    finished("search");
    std::span<const Proposal> rest = proposals;
    for (; !rest.empty() && failures_left > 0; rest = rest.subspan(1)) {
      if (!claimed(rest.front().square) && !enlist(rest.front().square)) --failures_left;
    }
    // One more by lot, or a still scene's false proposals could hide a true one for ever.
    if (!rest.empty()) enlist(rest[lottery() % rest.size()].square);
    admit_newcomers();
  }

  // Whether `square` shows a face that has no sure track, and is now among the newcomers.
  bool enlist(const Placement& square) {
    if (std::ssize(newcomers) == options.max_faces + kSpareFaces || claimed(square)) return false;
    const std::optional<Sighting> sighting = spotter.confirm(frame, square);
    if (!sighting || claimed(sighting->square)) return false;
    newcomers.push_back(*sighting);
    return true;
  }

  void admit_newcomers() {
    // When there is no room for all, the nearest matter most.
    std::ranges::sort(newcomers, std::greater{},
                      [](const Sighting& sighting) { return sighting.square.half_width(); });
    for (const Sighting& rough : newcomers) {
      roster.admit(spotter.refine(frame, rough, rough.face.keypoints));
    }
    newcomers.clear();
  }

  void report() {
    faces.clear();
    for (Track& track : roster.tracks()) {
      if (!track.seen()) continue;
      const Shape smoothed = track.smooth();
      if (track.id() == 0) continue;
      Face& face = faces.emplace_back(track.last().face);
      face.id = track.id();
      if (options.smooth) face.keypoints = smoothed;
      finished("smoothing");
      face.pose = estimate_pose(face.keypoints, lens);
      finished("pose");
    }
    std::ranges::sort(faces, {}, &Face::id);
  }

  bool claimed(const Placement& square) {
    const Track* track = roster.seen_at(square);
    return (track != nullptr && !track->in_doubt()) ||
           std::ranges::any_of(newcomers, [&](const Sighting& newcomer) {
             return same_face(newcomer.square, square);
           });
  }

  void finished(std::string_view step) const {
    if (profiler != nullptr) profiler->finished(step);
  }

  TrackerOptions options;
  Spotter spotter;
  std::unique_ptr<Finder> finder;
  Profiler* profiler = nullptr;

  ImageView frame;
  Lens lens;
  FrameClock clock;
  Roster roster;
  SearchSchedule schedule;
  std::size_t hidden_turn = 0;
  std::minstd_rand lottery;  // The standard fixes its sequence.

  std::vector<Proposal> proposals;
  std::vector<Sighting> newcomers;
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
    state_->look_for_a_hidden_face();
  }
  state_->search();
  state_->roster.judge_trials();
  state_->report();
  return state_->faces;
}

void Tracker::reset() {
  state_->roster.clear();
  state_->clock = {};
  state_->schedule = {};
  state_->hidden_turn = 0;
  state_->lottery = {};
}

void Tracker::set_smoothing(bool on) { state_->options.smooth = on; }

void Tracker::set_profiler(Profiler* profiler) {
  state_->profiler = profiler;
  state_->spotter.set_profiler(profiler);
}

}  // namespace freckle
