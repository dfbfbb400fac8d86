// A thin surface with a texture: hair, a hat, a mask or clothes.
#pragma once

#include <functional>

#include "trainer/render/curves.h"
#include "trainer/render/mesh.h"

namespace freckle::train {

// A place on a sheet is a Vector3 in centimetres: x across it, y down it, and z inside its hem.
using Texture = std::function<float(Vector3 place)>;

struct Sheet {
  Vertices vertices;
  Vertices places;
  Triangles triangles;
  Texture reflectance;
  Texture opacity = [](Vector3 place) { return ramp(place.z, -0.05F, 0.05F); };
  float gloss = 0;
  float fuzz = 0;  // How far its outline thins out, from 0 to 1.

  // Joins the vertices, which run row by row, leaving out what lies far beyond the hem.
  void weave(int columns) {
    triangles = grid_triangles(columns, static_cast<int>(vertices.size()) / columns);
    std::erase_if(triangles, [&](const Triangle& corners) {
      return std::ranges::all_of(corners, [&](int i) { return places[i].z < -1.5F; });
    });
  }
};

// Plain, striped, checked, dotted or printed, in any shade from black to white.
Texture make_cloth(Random& random);

}  // namespace freckle::train
