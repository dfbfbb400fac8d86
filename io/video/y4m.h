// Parses YUV4MPEG2, the raw video that `ffmpeg -f yuv4mpegpipe` writes. It does no I/O itself.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/images/yuv.h"

namespace freckle::io {

// Fills the span and returns its size, or less at the end of the input.
using ReadBytes = std::function<std::size_t(std::span<std::uint8_t>)>;

// Throws Error for input that is not 8-bit Y4M, is cut short, or is above kMaxImageSide. Memory
// grows with the bytes that arrive, not with what a header claims.
class Y4mReader {
 public:
  explicit Y4mReader(ReadBytes read);  // Reads the header.

  // Valid until the next call; empty at the end. A new header between frames may change the size.
  std::optional<YuvView> next();

  [[nodiscard]] double time() const { return time_; }  // Of the last frame, in seconds.
  [[nodiscard]] double frame_rate() const { return header_.frame_rate; }
  [[nodiscard]] double pixel_aspect() const { return header_.pixel_aspect; }
  [[nodiscard]] std::size_t frame_bytes() const;  // Of pixels.

 private:
  struct Header {
    int width = 0;
    int height = 0;
    double frame_rate = 30;
    double pixel_aspect = 1;
    Subsampling subsampling;
    int chroma_planes = 2;
    bool full_range = false;
  };

  static Header parse_header(std::string_view line);
  std::string read_line();
  void read_pixels(std::size_t size);
  [[noreturn]] void fail(std::string_view problem) const;

  ReadBytes read_;
  Header header_;
  std::vector<std::uint8_t> pixels_;
  std::int64_t frames_ = 0;
  std::int64_t frames_before_header_ = 0;
  double header_time_ = 0;
  double time_ = 0;
};

}  // namespace freckle::io
