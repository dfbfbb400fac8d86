// Tracks the first three 640x480 frames from write_scene, and marks a tracked frame and a whole
// search for pi_estimate.py.
#include <array>
#include <iostream>
#include <string>
#include <vector>

#include "freckle/tracker.h"

extern "C" [[gnu::noinline]] void freckle_mark() { asm volatile("" ::: "memory"); }

int main() {
  std::string header;
  std::getline(std::cin, header);
  std::array<freckle::GreyImage, 3> frames;
  for (freckle::GreyImage& frame : frames) {
    frame = {640, 480, std::vector<std::uint8_t>(640 * 480)};
    std::getline(std::cin, header);
    std::cin.read(reinterpret_cast<char*>(frame.pixels.data()), std::ssize(frame.pixels));
  }

  // With no room for a second face, a tracked frame includes no slice of a search.
  freckle::Tracker tracker(freckle::Model::built_in(), {.max_faces = 1});
  tracker.track(frames[0].view(), 0);
  tracker.track(frames[1].view(), 1.0 / 30);
  freckle_mark();
  const bool followed = !tracker.track(frames[2].view(), 2.0 / 30).empty();
  freckle_mark();

  tracker.reset();
  freckle_mark();
  const bool found = !tracker.track(frames[0].view(), 0).empty();
  freckle_mark();
  return followed && found ? 0 : 1;
}
