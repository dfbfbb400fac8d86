// Tracks 640x480 frames from write_scene, and marks for pi_estimate.py: nine frames in a row, which
// share a search; one that runs every stage and no search; and a whole search.
#include <array>
#include <iostream>
#include <string>
#include <vector>

#include "freckle/tracker.h"

extern "C" [[gnu::noinline]] void freckle_mark() { asm volatile("" ::: "memory"); }

int main() {
  std::string header;
  std::getline(std::cin, header);
  std::array<freckle::GreyImage, 14> frames;
  for (freckle::GreyImage& frame : frames) {
    frame = {640, 480, std::vector<std::uint8_t>(640 * 480)};
    std::getline(std::cin, header);
    std::cin.read(reinterpret_cast<char*>(frame.pixels.data()), std::ssize(frame.pixels));
  }

  const auto follows = [&](freckle::Tracker& tracker, int first, int end) {
    bool has_face = true;
    for (int frame = first; frame < end; ++frame) {
      has_face &= !tracker.track(frames[frame].view(), frame / 30.0).empty();
    }
    return has_face;
  };
  const auto marked = [&](freckle::Tracker& tracker, int first, int end) {
    freckle_mark();
    const bool has_face = follows(tracker, first, end);
    freckle_mark();
    return has_face;
  };

  freckle::Tracker usual;
  // With no room for a second face, a tracker does not search.
  freckle::Tracker full(freckle::Model::built_in(), {.max_faces = 1});
  const bool is_followed =
      follows(usual, 0, 5) && marked(usual, 5, 14) && follows(full, 0, 1) && marked(full, 1, 2);
  usual.reset();
  return is_followed && marked(usual, 0, 1) ? 0 : 1;
}
