// Finds the faces that no track follows, and gives them to the associator. Every frame does its
// share of one search, and skips what has not changed since it was found empty.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "freckle/finder.h"
#include "tracking/associator.h"
#include "tracking/follower.h"
#include "tracking/tile.h"
#include "verifier.h"

namespace freckle {

class Detector {
 public:
  // What it is given by reference must outlive it.
  Detector(const Model& model, std::unique_ptr<Finder> finder, Verifier& verifier,
           Follower& follower, Associator& associator);

  // For frames of this size. Nothing else allocates.
  void plan(const ImageView& image, float min_face_width);

  // Does the share of the search that has fallen due since the last call.
  void search(const Frame& frame);

  // Looks for a face of about this size near here, at once.
  void search_near(const Frame& frame, const Placement& square);

  // A face usually comes back where it vanished, perhaps at an angle that the finder would miss.
  // The hidden ones take turns.
  void look_for_a_hidden_face(const Frame& frame);

  // Nothing counts as empty any more.
  void forget();

  void reset();
  void set_profiler(Profiler* profiler) { profiler_ = profiler; }

 private:
  // A tile's place in the timetable.
  struct Slot {
    Tile tile;
    bool is_turned;
    double phase;  // From 0 to 1.
  };

  void run(const Frame& frame, const Search& search, Tile* tile);

  // Admits the face that `square` leads to, if any. Returns whether it was at least much like one.
  bool consider(const Frame& frame, Placement square);

  [[nodiscard]] bool is_claimed(const Placement& square) const;

  std::unique_ptr<Finder> finder_;
  const ModelSpec& spec_;
  Verifier& verifier_;
  Follower& follower_;
  Associator& associator_;
  Sampler sampler_;
  Profiler* profiler_ = nullptr;

  float min_face_width_ = 0;
  std::vector<Slot> slots_;
  std::vector<Proposal> proposals_;
  double last_time_ = 0;
  std::size_t hidden_turn_ = 0;
};

}  // namespace freckle
