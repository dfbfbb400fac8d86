// A recipe's rendered sets. They are made in batches, each kept on disk under a digest of all that
// it depends on, so that a run resumes and a larger count reuses a smaller.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

#include "trainer/render/render.h"

namespace freckle::train {

// Scenes without faces, from the backgrounds, if `sources` has no head. `cache` may be empty, and
// `progress` null.
FaceSet render_set(const RenderSources& sources, int count, std::uint64_t seed,
                   const std::filesystem::path& head_file, const std::filesystem::path& cache,
                   std::FILE* progress);

}  // namespace freckle::train
