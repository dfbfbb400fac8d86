#include "conversions.h"

#include <array>
#include <cmath>
#include <cstring>
#include <string>

#include "freckle/outputs.h"

namespace freckle::c {
namespace {

// In the order of the C constants, which may never change.
constexpr std::array kFormats = {PixelFormat::kGrey, PixelFormat::kBgr,  PixelFormat::kRgb,
                                 PixelFormat::kBgra, PixelFormat::kRgba, PixelFormat::kYuyv,
                                 PixelFormat::kNv12};

// Both sides are the same floats in the same order, as a C array and as a struct or std::array.
template <class Floats, class Value>
void copy_floats(Floats& to, const Value& from) {
  static_assert(sizeof to == sizeof from);
  std::memcpy(&to, &from, sizeof to);
}

template <class Floats, class Value>
void copy_floats(Floats& to, const std::optional<Value>& from) {
  static constexpr auto kNothing =
      filled_with<std::array<float, sizeof(Value) / sizeof(float)>>(kUnknown);
  if (from) {
    copy_floats(to, *from);
  } else {
    copy_floats(to, kNothing);
  }
}

}  // namespace

std::optional<float> unless_nan(float value) {
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

ImageView from_c(const FreckleImage& image) {
  if (image.format < 0 || image.format >= std::ssize(kFormats)) {
    throw Error("unknown pixel format " + std::to_string(image.format));
  }
  return {image.data, image.width, image.height, image.stride, kFormats[image.format]};
}

TrackerOptions from_c(const FreckleOptions& options) {
  return {.max_faces = options.max_faces,
          .smooth = options.smooth != 0,
          .min_face_size = options.min_face_size,
          .field_of_view = options.field_of_view};
}

PredictorOptions from_c(const FrecklePredictorOptions& options) {
  return {.min_face_width = options.min_face_width,
          .field_of_view = options.field_of_view,
          .min_score = unless_nan(options.min_score)};
}

HeadPose pose_of(const FreckleFace& face) {
  if (std::isnan(face.yaw)) throw Error("this face has no pose");
  return {face.yaw, face.pitch, face.roll, face.x, face.y, face.z};
}

Shape keypoints_of(const FreckleFace& face) {
  Shape shape;
  for (int k = 0; k < kKeypointCount; ++k) shape[k] = {face.keypoints[k][0], face.keypoints[k][1]};
  return shape;
}

FreckleOptions to_c(const TrackerOptions& options) {
  return {options.max_faces, options.smooth, options.min_face_size, options.field_of_view};
}

FrecklePredictorOptions to_c(const PredictorOptions& options) {
  return {options.min_face_width, options.field_of_view, options.min_score.value_or(kUnknown)};
}

FreckleFaceDetails to_c(const Face& face) {
  constexpr Point kNowhere{kUnknown, kUnknown};
  const HeadPose pose =
      face.pose.value_or(HeadPose{kUnknown, kUnknown, kUnknown, kUnknown, kUnknown, kUnknown});
  const Pupils pupils = face.pupils.value_or(Pupils{kNowhere, kNowhere});
  const Gaze gaze = face.gaze.value_or(Gaze{kUnknown, kUnknown});
  FreckleFaceDetails out{.face = {.id = face.id,
                                  .score = face.score.value_or(kUnknown),
                                  .yaw = pose.yaw,
                                  .pitch = pose.pitch,
                                  .roll = pose.roll,
                                  .x = pose.x,
                                  .y = pose.y,
                                  .z = pose.z},
                         .gaze_yaw = gaze.yaw,
                         .gaze_pitch = gaze.pitch};
  copy_floats(out.face.keypoints, face.keypoints);
  copy_floats(out.face.expected_error, face.expected_error);
  copy_floats(out.box, face.box);
  copy_floats(out.landmarks, face.landmarks);
  copy_floats(out.left_pupil, pupils.left);
  copy_floats(out.right_pupil, pupils.right);
  copy_floats(out.expression, face.expression);
  return out;
}

}  // namespace freckle::c
