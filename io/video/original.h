// Reads a recording a second time, in step with a new video of it: for its sound and its length.
#pragma once

#include <optional>

#include "io/video/demuxer.h"
#include "io/video/sound_track.h"

namespace freckle::io {

// Times are the new video's, in seconds.
class Original {
 public:
  // Adds a track to `muxer` if there is sound that FFmpeg can decode.
  Original(const Recording& recording, Muxer& muxer);

  // Of the first frame. It is above zero if the sound starts earlier.
  [[nodiscard]] double first_time() const { return first_stamp_ - origin_; }

  void copy_sound_until(double time);

  // If no frame follows the one at `last_time`, copies the rest of the sound, and returns when the
  // original's video ends. Otherwise cuts the sound at `cut_time`, and returns that.
  double finish(double last_time, double cut_time);

 private:
  [[nodiscard]] double time_of(const AVPacket& packet) const;
  [[nodiscard]] double end() const;
  void advance();

  SourceOptions options_;
  Demuxer demuxer_;
  int sound_index_;  // Negative without sound.
  double first_stamp_;
  double origin_;
  std::optional<SoundTrack> sound_;
  const AVPacket* packet_ = nullptr;  // Read, but not copied yet. Null at the end.
  double last_picture_time_ = 0;      // Of those read.
  double pictures_end_ = 0;
};

}  // namespace freckle::io
