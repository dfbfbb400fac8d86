// Eyeballs, lids and lashes. They are drawn afresh, since a photograph's cannot turn or shut.
#pragma once

#include "trainer/render/canvas.h"

namespace freckle::train {

// What a subject's two eyes share. Lengths are in centimetres.
struct EyeStyle {
  EyeStyle(const Sitter& subject, Random& random);

  float sclera;  // Reflectances.
  float iris;
  float iris_radius;
  float pupil_radius;
  float lid_shade;   // How much the upper lid darkens the eyeball.
  float catchlight;  // Its brightness.
  float catchlight_radius;
  float liner_width;  // Of the dark line at the upper lashes' roots.
  float liner;        // Opacities.
  float lower_liner;
  float crease;
  float crease_height;
  float lid_tint;   // Of eye shadow, or the lid's own skin.
  float repainted;  // How far an open eye's lids replace the photograph's.
  float lash_length;
  float lash_width;
};

class Eye {
 public:
  Eye(const Sitter& subject, Side side, const EyeStyle& style);

  // The reflectance of skin near the eye, given what is painted there and the bare lid's.
  [[nodiscard]] float lid_reflectance(Vector3 point, float painted, float bare) const;

  void draw_ball(Canvas& canvas, const Camera& camera, const Light& light) const;
  void draw_lashes(Canvas& canvas, const Light& light, Random& random) const;

  [[nodiscard]] Vector3 pupil() const { return centre_ + radius_ * look_; }
  [[nodiscard]] Vector3 middle() const { return 0.5F * (upper_.at(0.5F) + lower_.at(0.5F)); }

 private:
  // The cubic through a lid's four landmarks. `t` runs from the inner corner to the outer.
  struct Lid {
    Lid(const Sitter& subject, Side side, std::array<int, 4> right_landmarks);
    [[nodiscard]] Vector3 at(float t) const;

    std::array<float, 4> knots{};
    std::array<Vector3, 4> differences;  // Newton's.
  };

  [[nodiscard]] float along(Vector3 point) const;
  [[nodiscard]] float ball_reflectance(Vector3 normal) const;

  EyeStyle style_;
  Side side_;
  Lid upper_;
  Lid lower_;
  float inner_x_;
  float outer_x_;
  float closure_;  // From 0 when open to 1 when shut.
  Vector3 centre_;
  float radius_;
  Vector3 look_;
};

}  // namespace freckle::train
