#include "freckle/tracker.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "cascade.h"
#include "freckle/error.h"
#include "freckle/head_pose.h"
#include "tracking/frame_clock.h"
#include "tracking/roster.h"
#include "tracking/search_schedule.h"

namespace freckle {
namespace {

// A video gives a false face thousands of chances, and a true one needs only one good frame. So a
// new face must score more than in a photograph. Once followed it may score less, for a while.
constexpr float kEntryScore = 0.98F;
constexpr float kKeepScore = 0.4F;
constexpr float kMostDoubtedSeconds = 1;

// A crop that missed by more than this (see separation()) is cut again.
constexpr float kWellPlaced = 0.2F;

// Faces narrower than this, in pixels, are neither sought nor followed.
constexpr float kNarrowestFace = 16;

// How many proposals may fail before a frame's search ends.
constexpr int kFailuresInSlice = 2;
constexpr int kFailuresInFrame = 6;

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

// False too for a square that is not a number.
bool can_hold_a_face(const Placement& square, const ImageView& frame) {
  const CropPoint centre = Placement::whole(frame.width, frame.height).to_crop(square.centre);
  const float half_width = square.half_width();
  const auto width = static_cast<float>(frame.width);
  const auto height = static_cast<float>(frame.height);
  return half_width >= kNarrowestFace / 2 && half_width <= 2 * std::max(width, height) &&
         std::abs(centre.x) <= 1 + half_width / width &&
         std::abs(centre.y) <= 1 + half_width / height;
}

}  // namespace

struct Tracker::State {
  State(const Model& model, const TrackerOptions& options, std::unique_ptr<Finder> finder)
      : options(checked(options)),
        has_score(model.spec().has_score()),
        cascade(model),
        finder(finder ? std::move(finder) : make_finder(model)),
        roster(options.max_faces) {
    proposals.reserve(kUsualMostProposals);
    newcomers.reserve(options.max_faces + kFailuresInFrame);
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
      const std::optional<Sighting> rough = follow(track);
      if (rough) track.see(refined(*rough, track.guide(*rough)));
      if (track.doubted_seconds() > kMostDoubtedSeconds) track.lose();
    }
    roster.lose_duplicates();
  }

  std::optional<Sighting> follow(const Track& track) {
    const Placement predicted = track.predicted();
    Sighting sighting = locate(predicted);
    if (holds(sighting) && separation(predicted, sighting.square) < kWellPlaced) return sighting;
    // The first stage points towards a face even from a crop that it scores low.
    if (can_hold_a_face(sighting.square, frame)) sighting = locate(sighting.square);
    if (holds(sighting)) return sighting;
    sighting = locate(track.last().square);  // The face may have stopped short.
    return holds(sighting) ? std::optional(sighting) : std::nullopt;
  }

  // A face usually comes back where it vanished, perhaps at an angle that the finder would miss.
  // The hidden ones take turns.
  void look_for_a_hidden_face() {
    const std::span<Track> tracks = roster.tracks();
    for (std::size_t tried = 0; tried < tracks.size() && roster.room() > 0; ++tried) {
      const Track& track = tracks[++hidden_turn % tracks.size()];
      if (track.seen() || track.seen_last_frame()) continue;
      if (const auto sighting = verify_unclaimed(track.last().square)) {
        roster.admit(refined(*sighting));
      }
      return;
    }
  }

  void search() {
    const std::optional<int> slice = schedule.advance();
    const auto shorter_side = static_cast<float>(std::min(frame.width, frame.height));
    const float min_width = std::max(options.min_face_size * shorter_side, kNarrowestFace);
    if (roster.room() == options.max_faces) {
      search({min_width}, kFailuresInFrame);
    } else if (slice && roster.room() > 0) {
      search({min_width, *slice, SearchSchedule::kSlices}, kFailuresInSlice);
    }
  }

  void search(const Search& where, int failures_left) {
    finder->find(frame, where, proposals);
    finished("search");
    newcomers.clear();
    for (const Proposal& proposal : proposals) {
      if (failures_left == 0 || newcomers.size() == newcomers.capacity()) break;
      if (claimed(proposal.square)) continue;
      if (const std::optional<Sighting> sighting = verify_unclaimed(proposal.square)) {
        newcomers.push_back(*sighting);
      } else {
        --failures_left;
      }
    }
    // When there is no room for all, the nearest matter most.
    std::ranges::sort(newcomers, std::greater{},
                      [](const Sighting& sighting) { return sighting.square.half_width(); });
    for (const Sighting& newcomer : newcomers) {
      if (roster.room() > 0) roster.admit(refined(newcomer));
    }
    newcomers.clear();
  }

  void report() {
    faces.clear();
    for (Track& track : roster.tracks()) {
      if (!track.seen()) continue;
      Face& face = faces.emplace_back(track.last().face);
      face.id = track.id();
      const Shape smoothed = track.smooth();
      if (options.smooth) face.keypoints = smoothed;
      finished("smoothing");
      face.pose = estimate_pose(face.keypoints, lens);
      finished("pose");
    }
  }

  [[nodiscard]] Sighting sighting_of(const Face& face) const {
    return {face, cascade.square_of(face.keypoints)};
  }

  Sighting locate(const Placement& square) { return sighting_of(cascade.locate(frame, square)); }

  Sighting refined(const Sighting& rough) { return refined(rough, rough.face.keypoints); }

  Sighting refined(const Sighting& rough, const Shape& guide) {
    Face face = rough.face;
    cascade.refine(frame, face, guide);
    const Sighting fine = sighting_of(face);
    return can_hold_a_face(fine.square, frame) ? fine : rough;
  }

  std::optional<Sighting> verify_unclaimed(const Placement& square) {
    if (claimed(square)) return std::nullopt;
    const std::optional<Face> face = cascade.verify(frame, square);
    if (!face || face->score.value_or(1) < kEntryScore) return std::nullopt;
    const Sighting sighting = sighting_of(*face);
    if (!can_hold_a_face(sighting.square, frame) || claimed(sighting.square)) return std::nullopt;
    return sighting;
  }

  [[nodiscard]] bool holds(const Sighting& sighting) const {
    return sighting.face.score >= kKeepScore && can_hold_a_face(sighting.square, frame);
  }

  bool claimed(const Placement& square) {
    return roster.seen_at(square) != nullptr ||
           std::ranges::any_of(newcomers, [&](const Sighting& newcomer) {
             return same_face(newcomer.square, square);
           });
  }

  void finished(std::string_view step) const {
    if (profiler != nullptr) profiler->finished(step);
  }

  TrackerOptions options;
  bool has_score;
  Cascade cascade;
  std::unique_ptr<Finder> finder;
  Profiler* profiler = nullptr;

  ImageView frame;
  Lens lens;
  FrameClock clock;
  Roster roster;
  SearchSchedule schedule;
  std::size_t hidden_turn = 0;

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
  if (state_->has_score) {
    state_->follow_faces();
    state_->look_for_a_hidden_face();
  }
  state_->search();
  state_->report();
  return state_->faces;
}

void Tracker::reset() {
  state_->roster.clear();
  state_->clock = {};
  state_->schedule = {};
  state_->hidden_turn = 0;
}

void Tracker::set_smoothing(bool on) { state_->options.smooth = on; }

void Tracker::set_profiler(Profiler* profiler) {
  state_->profiler = profiler;
  state_->cascade.set_profiler(profiler);
}

}  // namespace freckle
