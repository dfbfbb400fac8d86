// Finds the faces that no track follows yet, and gives them to the roster.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "freckle/tracker.h"
#include "tracking/false_alarms.h"
#include "tracking/roster.h"
#include "tracking/schedule.h"
#include "tracking/spotter.h"

namespace freckle {

// The spotter and the roster must outlive it.
class Scout {
 public:
  Scout(const TrackerOptions& options, std::unique_ptr<Finder> finder, Spotter& spotter,
        Roster& roster);

  // A face usually comes back where it vanished, perhaps at an angle that the finder would miss.
  // The hidden ones take turns.
  void look_for_a_hidden_face(const ImageView& frame);

  // The whole frame if no face is followed, and otherwise what `schedule` says.
  void search(const ImageView& frame, const Schedule& schedule);

  void reset();
  void set_profiler(Profiler* profiler) { profiler_ = profiler; }

 private:
  void propose(const ImageView& frame, const Search& where);
  void search_slice(const ImageView& frame, float min_width, int slice);

  // Returns how many were no new face.
  int try_out(const ImageView& frame, std::vector<Proposal>& untried, int most_failures);

  // Whether `square` shows a face that has no sure track, and is now among the newcomers.
  bool enlist(const ImageView& frame, const Placement& square);
  void admit_newcomers(const ImageView& frame);
  bool claimed(const Placement& square);

  TrackerOptions options_;
  std::unique_ptr<Finder> finder_;
  Spotter& spotter_;
  Roster& roster_;
  Profiler* profiler_ = nullptr;

  std::size_t hidden_turn_ = 0;
  int debt_ = 0;
  FalseAlarms false_alarms_;
  std::vector<Proposal> proposals_;
  std::vector<Proposal> waiting_;  // For the schedule's check.
  std::vector<Sighting> newcomers_;
};

}  // namespace freckle
