#include <cmath>

#include "io/demo/portrait.h"
#include "io/sources/open.h"

namespace freckle::io {
namespace {

class Demo : public Source {
 public:
  explicit Demo(SourceOptions options) : options_(std::move(options)) {}

  [[nodiscard]] SourceInfo info() const override {
    return {.name = "demo", .frame_rate = options_.frame_rate};
  }

  std::optional<Frame> read() override {
    const double time = static_cast<double>(frames_) / options_.frame_rate;
    if (options_.stop_requested() || (time >= Portrait::kPeriod && !options_.loop)) {
      return std::nullopt;
    }
    ++frames_;
    face_ = Portrait::demo_face(options_.width, options_.height, time);
    return Frame{render(grey_, PixelFormat::kGrey), time};
  }

  ImageView colour() override {
    if (!colour_) colour_.emplace();
    return render(*colour_, PixelFormat::kBgr);
  }

 private:
  ImageView render(Portrait& portrait, PixelFormat format) const {
    return portrait.render(options_.width, options_.height, {&face_, 1}, format);
  }

  SourceOptions options_;
  std::int64_t frames_ = 0;
  Placement face_;
  Portrait grey_;
  std::optional<Portrait> colour_;  // Apart, since both frames must last until the next read().
};

}  // namespace

std::unique_ptr<Source> open_demo(const SourceOptions& options) {
  return std::make_unique<Demo>(options);
}

}  // namespace freckle::io
