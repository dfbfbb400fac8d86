#include "io/sources/kinds.h"

#include <fcntl.h>

#include "io/os/descriptor.h"
#include "io/sources/waiting.h"
#include "io/video/y4m.h"

namespace freckle::io {
namespace {

Descriptor open_input(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to a stop request.
  Descriptor input(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!input.is_open()) throw Error(describe_errno());
  if (::isatty(input.number()) != 0) {
    throw Error("it is a terminal; pipe in `ffmpeg -i VIDEO -f yuv4mpegpipe -`");
  }
  return input;
}

class Y4mSource : public Source {
 public:
  Y4mSource(Descriptor input, SourceOptions options)
      : input_(std::move(input)),
        options_(std::move(options)),
        reader_([this](std::span<std::uint8_t> bytes) { return fill(bytes); }) {}

  [[nodiscard]] SourceInfo info() const override { return {.frame_rate = reader_.frame_rate()}; }

  std::optional<Frame> read() override {
    const std::optional<YuvView> frame = reader_.next();
    if (!frame) return std::nullopt;
    frame_ = *frame;
    return Frame{frame_.luma, reader_.time()};
  }

  ImageView colour() override { return to_bgr(frame_, bgr_); }

 private:
  [[nodiscard]] std::size_t fill(std::span<std::uint8_t> bytes) const {
    return input_.fill(bytes, [&] {
      return wait_until(options_, [&] { return input_.is_ready_within(kWaitStep); });
    });
  }

  Descriptor input_;
  SourceOptions options_;
  Y4mReader reader_;
  YuvView frame_;
  ImageBuffer bgr_;
};

}  // namespace

std::unique_ptr<Source> open_y4m(const std::string& path, const SourceOptions& options) {
  return std::make_unique<Y4mSource>(open_input(path), options);
}

}  // namespace freckle::io
