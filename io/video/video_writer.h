// Writes pictures as H.264 video, with the times, pixel aspect and sound of the source that they
// were made from. Only the full build has it.
#pragma once

#include <filesystem>
#include <memory>

#include "io/sources/source.h"

namespace freckle::io {

// `path` changes only once there is a video that plays to put there.
class VideoWriter {
 public:
  VideoWriter(std::filesystem::path path, SourceInfo source);
  ~VideoWriter();  // Without finish(), it still saves what it has.

  // `time` is the Frame's. A picture of another size than the first is scaled to that.
  void write(const ImageView& bgr, double time);

  void finish();

 private:
  class File;

  template <class Action>
  void naming_errors(Action action);

  std::filesystem::path path_;
  SourceInfo source_;
  std::unique_ptr<File> file_;
};

}  // namespace freckle::io
