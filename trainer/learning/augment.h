// Section 3.5.3, and the richer distortions that webcams call for. Pixels always come through the
// runtime's own sampler.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "freckle/sampler.h"
#include "trainer/corpus/subjects.h"
#include "trainer/maths/matrix.h"
#include "trainer/maths/random.h"

namespace freckle::train {

// A crop whose pixels may be displaced by a few smooth bumps.
class View {
 public:
  // `crop` jittered by `settings`, but not mirrored.
  View(const Placement& crop, const Augmentation& settings, Random& random);

  // Bends the view as if the subject had changed expression and, if `turns`, turned a little.
  void warp(const Subject& subject, float strength, bool turns, Random& random);

  // Smears what lies outside `box`, as if the image ended there.
  void confine(const Placement& box) { box_ = box; }

  // Where points of the image appear in the view.
  void locate(std::span<const Point> points, std::span<CropPoint> out) const;

  // Where the pixels of the view lie in the image.
  void pixel_centres(int side, std::vector<Point>& centres) const;

  [[nodiscard]] const Placement& crop() const { return crop_; }

 private:
  struct Bump {
    CropPoint centre;
    CropPoint shift;
    float sharpness = 0;  // 1 / radius^2.
  };

  [[nodiscard]] CropPoint displacement(CropPoint at) const;

  Placement crop_;
  std::array<Bump, 6> bumps_;
  std::optional<Placement> box_;
};

// Turns views into luma, degraded as a poor camera and a cluttered scene would. For one thread.
class Augmenter {
 public:
  // Occluders are cut from the images of `subjects`, which must outlive it.
  Augmenter(const Augmentation& settings, const Subjects& subjects)
      : settings_(settings), subjects_(&subjects) {}

  // Valid until the next call.
  std::span<float> shoot(const GreyImage& image, const View& view, int side, Random& random);

  [[nodiscard]] const Augmentation& settings() const { return settings_; }

  Sampler sampler;

 private:
  void leave_the_frame(Random& random);
  void expose(const GreyImage& image, const View& view, Random& random);
  void occlude(Random& random);
  void relight(Random& random);
  void add_noise(Random& random);

  Augmentation settings_;
  const Subjects* subjects_;
  int side_ = 0;
  std::vector<Point> centres_;
  Row luma_;
  Row other_;
  Row xs_;  // Of each pixel, in the crop.
  Row ys_;
};

// A square of any turn and most sizes, within the image.
Placement random_square(const GreyImage& image, Random& random);

}  // namespace freckle::train
