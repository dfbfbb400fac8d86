#include "freckle/outputs.h"

namespace freckle {
namespace {

constexpr std::string_view without_side(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with("Left")    ? 4
                                       : name.ends_with("Right") ? 5
                                                                 : 0));
}

constexpr auto kMirroredBlendshape = [] {
  std::array<int, kBlendshapeCount> twins{};
  for (int i = 0; i < kBlendshapeCount; ++i) {
    twins[i] = i;
    const std::string_view stem = without_side(kBlendshapeNames[i]);
    for (int j = 0; j < kBlendshapeCount; ++j) {
      if (j != i && without_side(kBlendshapeNames[j]) == stem) twins[i] = j;
    }
  }
  return twins;
}();

}  // namespace

std::string point_name(int point) {
  if (point < kLandmarkCount) return "landmark_" + std::to_string(point);
  return point == kLeftPupil ? "left_pupil" : "right_pupil";
}

std::string_view value_name(int value) {
  if (value < kBlendshapeCount) return kBlendshapeNames[value];
  return value == kGazeYaw ? "gazeYaw" : "gazePitch";
}

int mirrored_value(int value) {
  return value < kBlendshapeCount ? kMirroredBlendshape[value] : value;
}

}  // namespace freckle
