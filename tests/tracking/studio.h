// Shows a tracker portraits whose places are known, at 30 frames a second.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <numbers>
#include <string_view>
#include <vector>

#include "freckle/tracker.h"
#include "io/demo/portrait.h"
#include "tests/tracking/steadiness.h"

namespace freckle {

struct Studio {
  // The frame may be changed before it is shown.
  io::ImageBuffer& shoot(const std::vector<Placement>& squares) {
    const ImageView view = portrait.render(width, height, squares);
    frame.reshape(width, height, view.format);
    std::copy_n(view.data, frame.pixels.size(), frame.pixels.data());
    return frame;
  }

  std::vector<Face> show(const io::ImageBuffer& image) {
    const std::span<const Face> faces = tracker.track(image.view(), time += 1.0 / 30);
    return {faces.begin(), faces.end()};
  }

  std::vector<Face> show(const std::vector<Placement>& squares) { return show(shoot(squares)); }

  // Paints the frame grey within `radius` of `centre`.
  io::ImageBuffer& cover(Point centre, float radius) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (length(Point{1.0F * x, 1.0F * y} - centre) < radius) frame.row(y)[x] = 110;
      }
    }
    return frame;
  }

  // Shows the frame until it gives `count` faces, for at most `frames` frames.
  std::vector<Face> await(std::size_t count, int frames) {
    std::vector<Face> faces = show(frame);
    while (faces.size() < count && --frames > 0) faces = show(frame);
    return faces;
  }

  Tracker tracker{};
  int width = 320;
  int height = 240;
  double time = 0;
  io::Portrait portrait{};
  io::ImageBuffer frame{};
};

inline std::vector<int> ids_of(const std::vector<Face>& faces) {
  std::vector<int> ids(faces.size());
  std::ranges::transform(faces, ids.begin(), &Face::id);
  return ids;
}

// The portrait's own labels are good to a few percent.
inline bool lies_on(const Face& face, const Placement& square) {
  return normalised_distance(face.keypoints, io::Portrait::keypoints(square)) < 0.1F;
}

inline constexpr float kDegree = std::numbers::pi_v<float> / 180;

inline Placement at(float x, float y = 120, float half_width = 40, float degrees = 0) {
  return Placement::square({x, y}, half_width, degrees * kDegree);
}

// Whether the one face is that in `square`, with this id.
inline ::testing::AssertionResult follows(const std::vector<Face>& faces, const Placement& square,
                                          int id = 1) {
  if (faces.size() != 1) return ::testing::AssertionFailure() << faces.size() << " faces";
  if (faces[0].id != id) return ::testing::AssertionFailure() << "id " << faces[0].id;
  if (!lies_on(faces[0], square)) return ::testing::AssertionFailure() << "misplaced";
  return ::testing::AssertionSuccess();
}

// Proposes what it is told to, and notes what it is asked.
struct Script {
  std::vector<Proposal> proposals;
  std::vector<Search> searches;
};

class ScriptedFinder : public Finder {
 public:
  explicit ScriptedFinder(Script& script) : script_(script) {}
  void find(const ImageView&, const Search& search, std::vector<Proposal>& proposals) override {
    script_.searches.push_back(search);
    proposals = script_.proposals;
  }

 private:
  Script& script_;
};

inline Tracker scripted(Script& script, const Model& model = Model::built_in()) {
  return Tracker(model, {}, std::make_unique<ScriptedFinder>(script));
}

struct StepCounter : Profiler {
  explicit StepCounter(std::string_view step) : counted(step) {}
  void finished(std::string_view step) override { count += step == counted ? 1 : 0; }

  std::string_view counted;
  int count = 0;
};

// Runs `check` on a face that has been followed for each of 1 to 10 frames: a whole search.
inline void at_every_phase(const Placement& square,
                           const std::function<void(Studio&, Face)>& check) {
  Studio studio;
  for (int frames = 1; frames <= 10; ++frames) {
    SCOPED_TRACE(frames);
    studio.tracker.reset();
    studio.shoot({square});
    for (int frame = 1; frame < frames; ++frame) studio.show(studio.frame);
    check(studio, studio.show(studio.frame).at(0));
  }
}

}  // namespace freckle
