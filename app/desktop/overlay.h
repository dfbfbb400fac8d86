// What is drawn over a frame, as plain shapes. They are painted in the order of Overlay's members.
#pragma once

#include <cstdint>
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

// The subject's left is green and their right red, as in the paper.
inline constexpr Colour kLeftColour{50, 230, 80};
inline constexpr Colour kRightColour{255, 55, 55};
inline constexpr Colour kMiddleColour{255, 215, 50};
inline constexpr Colour kGazeColour{255, 110, 255};
inline constexpr Colour kAccent{70, 190, 255};
inline constexpr Colour kWhite{255, 255, 255};

struct Patch {
  std::vector<Point> corners;
  Colour colour;
};

Patch rectangle(Point top_left, Point size, Colour colour);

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

// Each face's keypoints, id and pose axes, and with all points its box, landmarks, pupils and gaze.
// If `mirrored`, they are placed to suit the frame's mirror image.
Overlay overlay_of(const Result& result, bool mirrored);

}  // namespace freckle::app
