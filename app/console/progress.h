// One line on a terminal that shows how far a long job has come. Elsewhere it shows nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace freckle::app {

class Progress {
 public:
  // If the job `prints` its results, it keeps off a terminal that shows them.
  Progress(bool is_wanted, bool prints);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // `done` is from 0 to 1, if it is known. It calls `counts` a few times a second at most.
  void show(std::optional<double> done, const std::function<std::string()>& counts);

  // Makes way for a message.
  void clear();

 private:
  bool is_shown_;
  double start_;
  double shown_at_;
  std::size_t width_ = 0;
};

// "1 face", "2 faces".
std::string counted(std::size_t count, const std::string& noun);

}  // namespace freckle::app
