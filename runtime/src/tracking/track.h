// One face through time, seen or briefly hidden. It never looks at pixels.
#pragma once

#include <optional>

#include "cascade.h"
#include "freckle/face.h"
#include "tracking/motion.h"
#include "tracking/smoother.h"

namespace freckle {

// A video gives a false face thousands of chances, and a true one needs only one good frame. So a
// new face must be surer than in a photograph. Once followed it may be less so, for a while.
inline constexpr float kCertainScore = 0.998F;
inline constexpr float kSureScore = 0.98F;
inline constexpr float kLikelyScore = 0.9F;
inline constexpr float kPossibleScore = 0.4F;

// Squares further apart than this (see separation()) do not show a face in the same pose.
inline constexpr float kSamePose = 0.35F;

// A face in one frame.
struct Sighting {
  Estimate face;
  Placement square;
  Shape first = face.keypoints;  // Where the first stage put the keypoints, or would have.
  Shape guide = first;           // What placed the later stages' crops.
  std::optional<CloseUp> close_up;
  std::optional<CloseUp> checked = close_up;  // In the last frame that ran the first stage.

  // A model without a score is taken at its word.
  [[nodiscard]] float score() const { return face.score.value_or(1); }
};

class Track {
 public:
  // An id of 0 means that the face is on trial, and not yet reported.
  Track(int id, const Sighting& sighting);
  void name(int id) { id_ = id; }

  // Starts a frame, in which the face is unseen until see().
  void advance(float interval);
  void see(const Sighting& sighting);
  void lose() { seen_ = false; }

  // The shape by which to place the later stages' crops in this frame: foreseen from the face's
  // motion, or corrected by what the first stage has seen.
  [[nodiscard]] Shape guide() const;
  [[nodiscard]] Shape guide(const Sighting& rough) const;

  // Whether the face is sure, and moves so predictably that the later stages can follow it alone.
  [[nodiscard]] bool is_steady() const;

  // Whether `sighting` lies so near to where it was foreseen that guide() places its crops well.
  [[nodiscard]] bool foresaw(const Sighting& sighting) const;

  // Moves it to a frame whose pixels are `scale` times as fine.
  void rescale(Point scale);

  // Call once in each frame in which it is seen, and use its result or not: the filter must keep
  // up.
  Shape smooth(float strength);

  // From now on, centred() is relative to the next pose that it is given.
  void recentre() { awaits_centre_ = true; }
  HeadPose centred(const HeadPose& pose);

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] int frames_in_a_row() const { return frames_in_a_row_; }
  [[nodiscard]] bool seen() const { return seen_; }
  [[nodiscard]] bool in_doubt() const { return seen_ && last_.score() < kSureScore; }
  [[nodiscard]] bool seen_last_frame() const { return seen_last_frame_; }
  [[nodiscard]] float unseen_seconds() const { return unseen_seconds_; }
  [[nodiscard]] const Sighting& last() const { return last_; }
  [[nodiscard]] Placement predicted() const { return motion_.predict(unseen_seconds_); }

  // Half-widths a second, when last seen.
  [[nodiscard]] float speed() const { return motion_.speed(); }

  // The score's recent average.
  [[nodiscard]] float confidence() const { return confidence_; }

  // Since it last scored as high as kLikelyScore.
  [[nodiscard]] float doubted_seconds() const { return doubted_seconds_; }

 private:
  // Where the first stage should put the keypoints in this frame.
  [[nodiscard]] Shape expected() const;

  int id_;
  Sighting last_;
  Motion motion_;
  Smoother smoother_;
  float confidence_;
  float doubted_seconds_ = 0;
  float interval_ = 0;
  float unseen_seconds_ = 0;  // Since the last earlier frame in which it was seen.
  int frames_in_a_row_ = 1;   // Counted only while on trial.
  std::optional<HeadPose> centre_;
  bool awaits_centre_ = false;
  bool foresaw_last_ = false;
  bool seen_ = true;
  bool seen_last_frame_ = false;
};

}  // namespace freckle
