// Faces drawn from a morphable head and photographs, with exact labels (docs/renderer.md).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trainer/data/face_set.h"
#include "trainer/render/head.h"

namespace freckle::train {

struct RenderSources {
  const Head* head = nullptr;
  FaceSet skins;                    // Photographs with 68 points. Small or turned ones are skipped.
  std::vector<float> skin_weights;  // How often each skin is drawn. Empty for all alike.
  std::vector<bool> exact_brows;    // Skins whose brow points may label a render. Empty for none.
  FaceSet backgrounds;              // Pictures without faces. May be empty.
  FaceSet hands;                    // From read_hands(). May be empty.
};

// Cuts hands out of a folder's colour photographs, each of one upright hand on a plain ground.
FaceSet read_hands(const std::filesystem::path& folder);

// The same faces on any number of threads. Each face's `photograph` is its skin's.
FaceSet render_faces(const RenderSources& sources, int count, std::uint64_t seed);

// Gives photographs with 68 points their `axes`, and the `values` that a fitted head can tell.
void label_by_fit(const Head& head, FaceSet& photographs);

// Made-up scenes without faces, which borrow from `textures` if there are any.
FaceSet render_non_faces(int count, std::uint64_t seed, const FaceSet& textures);

// Changes whenever the pictures or their labels would.
std::string describe_renderer();

}  // namespace freckle::train
