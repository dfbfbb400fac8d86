// Draws the built-in portrait wherever a face is wanted, so that its motion is known exactly.
// The photograph is NASA's, of Eileen Collins: see demo/README.md.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "freckle/keypoints.h"
#include "freckle/sampler.h"
#include "io/images/image_buffer.h"

namespace freckle::io {

class Portrait {
 public:
  Portrait();

  // A frame with one copy of the photograph for each of `faces`, which are the faces' squares. A
  // pixel shows the copy whose face is nearest, or plain grey beyond it. Valid until the next call.
  ImageView render(int width, int height, std::span<const Placement> faces,
                   PixelFormat format = PixelFormat::kGrey);

  // Model-labelled by dlib's shape predictor: good to a few percent, but they move exactly.
  static Shape keypoints(const Placement& face);

  // The demo's motion, which repeats every kPeriod seconds: pans, tilts, and leans in and out.
  static Placement demo_face(int width, int height, double time);
  static constexpr double kPeriod = 10;

 private:
  void paint_run(const Placement& face, int y, int first_x, int end_x);
  [[nodiscard]] const GreyImage* plane_for(int byte) const;

  GreyImage luma_;
  std::array<GreyImage, 3> bgr_;
  Sampler sampler_;
  std::vector<Point> centres_;
  std::vector<float> cover_;
  std::vector<float> samples_;
  ImageBuffer frame_;
};

}  // namespace freckle::io
