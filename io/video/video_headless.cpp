// The headless build has no video decoders.
#include "io/sources/kinds.h"

namespace freckle::io {

std::unique_ptr<Source> open_video_file(const std::string& path, const SourceOptions& options) {
  return open_y4m(path, options);
}

std::unique_ptr<Source> open_stream(const std::string& /*url*/, const SourceOptions& /*options*/) {
  throw Error(
      "the headless build reads no streams; use `ffmpeg -i URL -f yuv4mpegpipe - | freckle track "
      "-`");
}

}  // namespace freckle::io
