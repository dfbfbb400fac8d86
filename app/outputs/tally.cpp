#include "app/outputs/tally.h"

#include <set>
#include <string>

#include "app/console/messages.h"
#include "app/console/progress.h"

namespace freckle::app {
namespace {

class Tally : public Output {
 public:
  Tally(std::optional<double> duration, bool prints)
      : duration_(duration), progress_(true, prints) {}

  void write(const Result& result) override {
    ++frames_;
    if (result.faces.empty()) ++empty_frames_;
    for (const Face& face : result.faces) ids_.insert(face.id);
    progress_.show(duration_ ? std::optional(result.time / *duration_) : std::nullopt,
                   [this] { return counts(); });
  }

  void finish() override {
    progress_.clear();
    if (frames_ > 0) say(counts());
  }

 private:
  [[nodiscard]] std::string counts() const {
    return counted(frames_, "frame") + ", " + counted(ids_.size(), "face") + ", " +
           counted(empty_frames_, "frame") + " without a face";
  }

  std::optional<double> duration_;
  Progress progress_;
  std::size_t frames_ = 0;
  std::size_t empty_frames_ = 0;
  std::set<int> ids_;
};

}  // namespace

std::unique_ptr<Output> open_tally(std::optional<double> duration, bool prints) {
  return std::make_unique<Tally>(duration, prints);
}

}  // namespace freckle::app
