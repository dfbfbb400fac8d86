// The faces of still images as labels, for people to correct and the trainer to read. Each file
// names its images from its own folder, and is saved whole by finish().
#pragma once

#include <memory>
#include <string>

#include "app/outputs/output.h"

namespace freckle::app {

// The XML of dlib's imglab.
std::unique_ptr<Output> open_imglab(const std::string& path);

// COCO keypoints, as CVAT has them.
std::unique_ptr<Output> open_coco(const std::string& path);

}  // namespace freckle::app
