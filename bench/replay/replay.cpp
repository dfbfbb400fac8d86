// Tracks 640x480 frames from write_scene, and marks three for pi_estimate.py: one that runs every
// stage, one that skips the first, and a whole search.
#include <array>
#include <iostream>
#include <string>
#include <vector>

#include "freckle/tracker.h"

extern "C" [[gnu::noinline]] void freckle_mark() { asm volatile("" ::: "memory"); }

namespace {

struct CropCounter : freckle::Profiler {
  void finished(std::string_view step) override { crops += step == "crop" ? 1 : 0; }
  int crops = 0;
};

}  // namespace

int main() {
  std::string header;
  std::getline(std::cin, header);
  std::array<freckle::GreyImage, 7> frames;
  for (freckle::GreyImage& frame : frames) {
    frame = {640, 480, std::vector<std::uint8_t>(640 * 480)};
    std::getline(std::cin, header);
    std::cin.read(reinterpret_cast<char*>(frame.pixels.data()), std::ssize(frame.pixels));
  }

  // With no room for a second face, a tracked frame includes no slice of a search.
  freckle::Tracker tracker(freckle::Model::built_in(), {.max_faces = 1});
  CropCounter counter;
  tracker.set_profiler(&counter);
  const auto marked_crops = [&](int frame) {
    counter.crops = 0;
    freckle_mark();
    const bool has_face = !tracker.track(frames[frame].view(), frame / 30.0).empty();
    freckle_mark();
    return has_face ? counter.crops : 0;
  };

  for (int frame = 0; frame < 5; ++frame) tracker.track(frames[frame].view(), frame / 30.0);
  const bool are_as_named = marked_crops(5) == 4 && marked_crops(6) == 3;
  tracker.reset();
  return are_as_named && marked_crops(0) > 0 ? 0 : 1;
}
