// Results that no model made, for testing outputs.
#pragma once

#include <vector>

#include "app/outputs/output.h"
#include "tests/support/random_model.h"

namespace freckle::app {

// As a model without a score or expected errors gives it.
inline Face bare_face(int id = 1, Point centre = {100, 120}) {
  Face face{.id = id};
  const Placement square = Placement::square(centre, 80);
  for (int k = 0; k < kKeypointCount; ++k) {
    face.keypoints[k] = square.to_frame(testing::kToyMeanShape[k]);
  }
  face.box = {centre.x - 60, centre.y - 80, 120, 170};
  return face;
}

inline Face full_face(int id = 1, Point centre = {100, 120}) {
  Face face = bare_face(id, centre);
  face.score = 0.875F;
  face.expected_error.emplace().fill(1.5F);
  face.pose = HeadPose{10, -20, 5, 1, -2, 60};
  face.landmarks.emplace();
  for (int i = 0; i < kLandmarkCount; ++i) {
    (*face.landmarks)[i] = centre + static_cast<float>(i) * Point{0.5F, 0.25F};
  }
  face.pupils = {centre + Point{33, -16}, centre + Point{-29, -16}};
  face.gaze = {12, -3};
  face.expression = filled_with<Expression>(kUnknown);
  (*face.expression)[kEyeBlinkLeft] = 0.125F;
  (*face.expression)[kJawOpen] = 0.75F;
  return face;
}

// Frame 7 of a dark grey 320x240 video.
inline Result result_with(std::span<const Face> faces) {
  static const std::vector<std::uint8_t> pixels(320 * 240 * 3, 60);
  return {.faces = faces,
          .width = 320,
          .height = 240,
          .colour =
              [] {
                return ImageView{pixels.data(), 320, 240, 320 * 3, PixelFormat::kBgr};
              },
          .frame = 7,
          .time = 0.25,
          .track_seconds = 40e-6};
}

}  // namespace freckle::app
