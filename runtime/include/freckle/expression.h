// A face's expression, by the names of ARKit's blendshapes. Left is the subject's left.
#pragma once

#include <array>
#include <string_view>

namespace freckle {

inline constexpr int kBlendshapeCount = 52;

// clang-format off
enum Blendshape : int {
  kBrowDownLeft, kBrowDownRight, kBrowInnerUp, kBrowOuterUpLeft, kBrowOuterUpRight, kCheekPuff,
  kCheekSquintLeft, kCheekSquintRight, kEyeBlinkLeft, kEyeBlinkRight, kEyeLookDownLeft,
  kEyeLookDownRight, kEyeLookInLeft, kEyeLookInRight, kEyeLookOutLeft, kEyeLookOutRight,
  kEyeLookUpLeft, kEyeLookUpRight, kEyeSquintLeft, kEyeSquintRight, kEyeWideLeft, kEyeWideRight,
  kJawForward, kJawLeft, kJawOpen, kJawRight, kMouthClose, kMouthDimpleLeft, kMouthDimpleRight,
  kMouthFrownLeft, kMouthFrownRight, kMouthFunnel, kMouthLeft, kMouthLowerDownLeft,
  kMouthLowerDownRight, kMouthPressLeft, kMouthPressRight, kMouthPucker, kMouthRight,
  kMouthRollLower, kMouthRollUpper, kMouthShrugLower, kMouthShrugUpper, kMouthSmileLeft,
  kMouthSmileRight, kMouthStretchLeft, kMouthStretchRight, kMouthUpperUpLeft, kMouthUpperUpRight,
  kNoseSneerLeft, kNoseSneerRight, kTongueOut,
};

inline constexpr std::array<std::string_view, kBlendshapeCount> kBlendshapeNames = {
    "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight",
    "cheekPuff", "cheekSquintLeft", "cheekSquintRight", "eyeBlinkLeft", "eyeBlinkRight",
    "eyeLookDownLeft", "eyeLookDownRight", "eyeLookInLeft", "eyeLookInRight", "eyeLookOutLeft",
    "eyeLookOutRight", "eyeLookUpLeft", "eyeLookUpRight", "eyeSquintLeft", "eyeSquintRight",
    "eyeWideLeft", "eyeWideRight", "jawForward", "jawLeft", "jawOpen", "jawRight", "mouthClose",
    "mouthDimpleLeft", "mouthDimpleRight", "mouthFrownLeft", "mouthFrownRight", "mouthFunnel",
    "mouthLeft", "mouthLowerDownLeft", "mouthLowerDownRight", "mouthPressLeft", "mouthPressRight",
    "mouthPucker", "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower",
    "mouthShrugUpper", "mouthSmileLeft", "mouthSmileRight", "mouthStretchLeft", "mouthStretchRight",
    "mouthUpperUpLeft", "mouthUpperUpRight", "noseSneerLeft", "noseSneerRight", "tongueOut"};
// clang-format on

// Each from 0 to 1, or NaN where the model does not give it. An eye is shut above 0.5.
using Expression = std::array<float, kBlendshapeCount>;

}  // namespace freckle
