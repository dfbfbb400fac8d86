// Whole library calls on moving frames, beside dlib on the same ones.
//
//   tracker_bench [--benchmark_...] [VIDEO]      Without VIDEO, the demo plays
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "adapters/dlib_landmarks.h"
#include "bench/scene.h"
#include "freckle/c_api.h"
#include "freckle/predictor.h"
#include "freckle/tracker.h"
#include "io/sources/open.h"

namespace freckle::bench {
namespace {

constexpr std::size_t kMostVideoFrames = 300;
constexpr double kInterval = 1.0 / 30;
constexpr int kTrackedFrames = 1800;
constexpr int kPacedFrames = 90;
constexpr std::size_t kFramesPerDetection = 10;  // For dlib.

// A camera leaves the core idle between frames, so that each starts with cold caches.
enum class Pace { kBackToBack, kCamera };

// Decoded frames, played for ever: a scene in a loop, and a video forwards and backwards.
class Reel {
 public:
  explicit Reel(const std::string& video) {
    const std::unique_ptr<io::Source> source = io::open_source(video);
    while (frames_.size() < kMostVideoFrames) {
      const std::optional<io::Frame> frame = source->read();
      if (!frame) break;
      add(frame->image);
    }
    if (frames_.size() < 2) throw Error(video + " is too short");
  }

  explicit Reel(const Scene& scene) : is_loop_(true) {
    io::Portrait portrait;
    for (int frame = 0; frame < Scene::kFrames; ++frame) add(scene.render(portrait, frame));
  }

  [[nodiscard]] std::size_t size() const { return frames_.size(); }

  ImageView operator[](std::size_t turn) const {
    if (is_loop_) return frames_[turn % size()].view();
    const std::size_t period = 2 * (size() - 1);
    return frames_[std::min(turn % period, period - turn % period)].view();
  }

 private:
  void add(const ImageView& image) {
    io::ImageBuffer& copy = frames_.emplace_back();
    copy.reshape(image.width, image.height, image.format);
    for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), copy.stride(), copy.row(y));
  }

  bool is_loop_ = false;
  std::vector<io::ImageBuffer> frames_;
};

// Handles frame number `turn`, and says how many faces that gave.
using Call = std::function<std::size_t(std::size_t turn)>;

// Nothing timed here waits or uses a second thread, so this is its latency on a core of its own.
double thread_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

void time_calls(benchmark::State& state, const Call& call, bool warm_up, Pace pace) {
  std::size_t turn = 0;
  if (warm_up) call(turn++);
  std::vector<double> times;
  times.reserve(state.max_iterations);
  double faces = 0;
  while (state.KeepRunning()) {
    if (pace == Pace::kCamera)
      std::this_thread::sleep_for(std::chrono::duration<double>(kInterval));
    const double start = thread_microseconds();
    faces += static_cast<double>(call(turn++));
    times.push_back(thread_microseconds() - start);
  }
  std::ranges::sort(times);
  state.counters["p50"] = times[times.size() / 2];
  state.counters["p99"] = times[times.size() * 99 / 100];
  state.counters["mean"] = std::reduce(times.begin(), times.end()) / std::ssize(times);
  state.counters["faces"] = faces / static_cast<double>(times.size());
}

// Made when a benchmark first needs it, since some take seconds.
template <class T>
using Lazy = std::function<const T&()>;

template <class Make>
auto lazy(const Make& make) -> Lazy<decltype(make())> {
  using T = decltype(make());
  return [make, made = std::make_shared<std::optional<T>>()]() -> const T& {
    if (!*made) made->emplace(make());
    return **made;
  };
}

using Subject = std::function<Call(const Reel&)>;

void add(const std::string& name, int calls, const Lazy<Reel>& reel, const Subject& subject,
         Pace pace = Pace::kBackToBack) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) { time_calls(state, subject(reel()), calls > 1, pace); })
      ->Iterations(calls)
      ->Unit(benchmark::kMicrosecond);
}

Subject tracking(KernelPath path = default_kernel_path(), const TrackerOptions& options = {}) {
  return [=](const Reel& reel) -> Call {
    return [&reel, tracker = std::make_shared<Tracker>(Model::built_in(path), options)](auto turn) {
      return tracker->track(reel[turn], kInterval * turn).size();
    };
  };
}

// A tracker's first frame: the whole search for upright faces, and all that is said of them.
Subject searching(KernelPath path = default_kernel_path()) {
  return [=](const Reel& reel) -> Call {
    return [&reel, tracker = std::make_shared<Tracker>(Model::built_in(path))](auto turn) {
      tracker->reset();
      return tracker->track(reel[turn], 0).size();
    };
  };
}

Call tracking_in_c(const Reel& reel) {
  FreckleTracker* created = nullptr;
  if (freckle_tracker_create(nullptr, nullptr, &created) != FRECKLE_OK) {
    throw Error(freckle_last_error());
  }
  return [&reel, tracker = std::shared_ptr<FreckleTracker>(created, freckle_tracker_free)](
             std::size_t turn) {
    const ImageView view = reel[turn];
    const FreckleImage image{view.data, view.width, view.height, view.stride, FRECKLE_GREY};
    const FreckleFace* faces = nullptr;
    std::size_t count = 0;
    freckle_track(tracker.get(), &image, kInterval * turn, &faces, &count);
    return count;
  };
}

Call predicting(const Reel& reel) {
  return [&reel, predictor = std::make_shared<Predictor>(Model::built_in())](std::size_t turn) {
    return predictor->find(reel[turn]).size();
  };
}

Call loading(const Reel& reel) {
  return [&reel](std::size_t turn) {
    return Tracker(Model::load(FRECKLE_MODEL)).track(reel[turn], 0).size();
  };
}

// dlib's shape predictor must start from its own detector's box, so frames without one are left
// out.
struct Dlib {
  explicit Dlib(const Reel& reel) {
    for (std::size_t i = 0; i < reel.size(); i += kFramesPerDetection) {
      const std::vector<adapters::DlibBox> found = landmarks->detect(reel[i]);
      if (!found.empty()) boxes.emplace_back(reel[i], found.front());
    }
    if (boxes.empty()) throw Error("dlib finds no face in these frames");
  }

  std::unique_ptr<adapters::DlibLandmarks> landmarks = std::make_unique<adapters::DlibLandmarks>();
  std::vector<std::pair<ImageView, adapters::DlibBox>> boxes;
};

// The tracker's job: 68 points on every frame, in the boxes of a detector that runs on every tenth.
Subject tracking_with(const Lazy<Dlib>& dlib) {
  return [=](const Reel& reel) -> Call {
    return [&reel, &ready = dlib(), boxes = std::vector<adapters::DlibBox>()](auto turn) mutable {
      if (turn % kFramesPerDetection == 0) boxes = ready.landmarks->detect(reel[turn]);
      for (const adapters::DlibBox& box : boxes) {
        benchmark::DoNotOptimize(ready.landmarks->predict(reel[turn], box));
      }
      return boxes.size();
    };
  };
}

void add_comparison(const std::string& video) {
  const Lazy<Reel> reel = lazy([=] { return Reel(video); });
  add("load", 1, reel, loading);
  for (const KernelPath path : supported_kernel_paths()) {
    const std::string name(name_of(path));
    add("versus/track/" + name, kTrackedFrames, reel, tracking(path));
    add("versus/follow/" + name, kTrackedFrames, reel, tracking(path, {.max_faces = 1}));
    add("versus/search/" + name, 120, reel, searching(path));
  }
  const Lazy<Dlib> dlib = lazy([=] { return Dlib(reel()); });
  add("versus/track/dlib", kMostVideoFrames, reel, tracking_with(dlib));
  add("versus/follow/dlib", kMostVideoFrames, reel, [=](const Reel&) -> Call {
    return [&ready = dlib()](std::size_t turn) {
      const auto& [frame, box] = ready.boxes[turn % ready.boxes.size()];
      benchmark::DoNotOptimize(ready.landmarks->predict(frame, box));
      return 1;
    };
  });
  add("versus/search/dlib", 20, reel, [=](const Reel& frames) -> Call {
    return [&, &ready = dlib()](auto turn) { return ready.landmarks->detect(frames[turn]).size(); };
  });
  add("paced/freckle", kPacedFrames, reel, tracking(), Pace::kCamera);
  add("paced/dlib", kPacedFrames, reel, tracking_with(dlib), Pace::kCamera);
}

void add_scene(const std::string& name, const Scene& scene) {
  const Lazy<Reel> reel = lazy([=] { return Reel(scene); });
  add("scene/" + name + "/track", kTrackedFrames, reel, tracking());
  add("scene/" + name + "/search", 96, reel, searching());
  add("scene/" + name + "/predict", 8, reel, predicting);
  if (scene.format == PixelFormat::kGrey)
    add("scene/" + name + "/c", kTrackedFrames, reel, tracking_in_c);
}

void add_scenes() {
  for (const auto& [width, height] :
       {std::pair{320, 240}, {640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}) {
    add_scene(std::to_string(width) + "x" + std::to_string(height), {width, height});
  }
  for (const int faces : {2, 4, 8}) add_scene(std::to_string(faces) + " faces", {.faces = faces});
  add_scene("small face", {.face_size = 0.125F});
  add_scene("large face", {.face_size = 0.8F});
  add_scene("shaken face", {.sways = 4});
  for (const auto& [name, format] : {std::pair{"BGR", PixelFormat::kBgr},
                                     {"RGB", PixelFormat::kRgb},
                                     {"BGRA", PixelFormat::kBgra},
                                     {"RGBA", PixelFormat::kRgba},
                                     {"YUYV", PixelFormat::kYuyv},
                                     {"NV12", PixelFormat::kNv12}}) {
    add_scene(name, {.format = format});
  }
}

}  // namespace
}  // namespace freckle::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  freckle::bench::add_comparison(argc > 1 ? argv[1] : "demo");
  freckle::bench::add_scenes();
  benchmark::RunSpecifiedBenchmarks();
}
