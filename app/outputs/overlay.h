// What is drawn over a frame, as plain shapes. The window, the video and the web page only paint
// them, in the order of Overlay's members.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "app/outputs/output.h"

namespace freckle::app {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  float opacity = 1;

  [[nodiscard]] Colour faded(float k) const { return {red, green, blue, k * opacity}; }
};

struct Patch {
  std::vector<Point> corners;
  Colour colour;
};

struct Stroke {
  std::vector<Point> points;
  float width = 1;
  Colour colour;
};

struct Dot {
  Point centre;
  float radius = 1;
  Colour colour;
};

struct Label {
  std::string text;  // ASCII.
  Point start;       // The left end of the baseline.
  float height = 1;  // Of a capital.
  Colour colour;
};

struct Overlay {
  std::vector<Patch> patches;
  std::vector<Stroke> strokes;
  std::vector<Dot> dots;
  std::vector<Label> labels;
};

// Each face's keypoints, id and pose axes; if `mirrored`, placed to suit the frame's mirror image.
Overlay overlay_of(const Result& result, bool mirrored);

// A line of text along the bottom of the frame.
void add_caption(Overlay& overlay, const Result& result, const std::string& text);

// The time that recent frames took, in the top left corner.
class LatencyGraph {
 public:
  void record(const Result& result);
  void add_to(Overlay& overlay, const Result& result) const;

 private:
  std::deque<float> microseconds_;
};

}  // namespace freckle::app
