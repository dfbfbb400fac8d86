// One made-up person at one moment: the head's shape, its expression, and the view of it.
#pragma once

#include "trainer/maths/random.h"
#include "trainer/render/camera.h"
#include "trainer/render/head.h"

namespace freckle::train {

struct Sitter {
  const Head* head = nullptr;
  Expression expression{};
  Vertices vertices;
  Gaze gaze;  // In radians.
  Camera camera;
  Axes body;            // The shoulders', in the head's axes.
  float skin_tone = 0;  // Reflectances.
  float hair_tone = 0;
  bool is_child = false;
  bool wears_make_up = false;

  [[nodiscard]] Vector3 landmark(int k) const { return vertices[head->landmarks[k]]; }

  // Centimetres between the lids of an eye.
  [[nodiscard]] float lid_gap(Side side) const;

  // Where a point would be if it moved with the shoulders instead of the head.
  [[nodiscard]] Vector3 with_body(Vector3 point) const;
};

// What subjects take from a photographed person.
struct Likeness {
  Vertices at_rest;
  Expression expression{};
};

Likeness likeness_of(const Head& head, Morph fitted);

// Resembles `photographed`, and keeps enough of its expression to agree with the creases of its
// skin. The camera is for a picture `side` pixels square.
Sitter make_subject(const Head& head, const Likeness& photographed, int side, Random& random);

// The first of an eye's six landmarks.
constexpr int eye_landmark(Side side) { return side == kLeft ? 42 : 36; }

}  // namespace freckle::train
