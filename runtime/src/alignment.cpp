#include "freckle/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "freckle/error.h"

namespace freckle {
namespace {

constexpr int kArcFaceSide = 112;
constexpr float kMaxMargin = 2;
constexpr float kMaxTapsAcross = 16;  // For one pixel of a crop.

using Colour = std::array<float, 4>;

// In pixels of ArcFace's crop (Deng and others, 2019). The keypoints that it does not use are NaN.
Shape arcface_template() {
  constexpr float kUnused = std::numeric_limits<float>::quiet_NaN();
  Shape shape;
  shape.fill({kUnused, kUnused});
  shape[kRightEyeCenter] = {38.2946F, 51.6963F};
  shape[kLeftEyeCenter] = {73.5318F, 51.5014F};
  shape[kNoseTip] = {56.0252F, 71.7366F};
  shape[kMouthRightCorner] = {41.5493F, 92.3655F};
  shape[kMouthLeftCorner] = {70.7299F, 92.2041F};
  return shape;
}

// Bilinear, in an image that is zero beyond its edges.
void add_tap(const ImageView& image, Point tap, int channels, Colour& sum) {
  if (!(tap.x > -1 && tap.x < image.width && tap.y > -1 && tap.y < image.height)) return;
  const int left = static_cast<int>(std::floor(tap.x));
  const int top = static_cast<int>(std::floor(tap.y));
  for (int y = std::max(top, 0); y <= std::min(top + 1, image.height - 1); ++y) {
    for (int x = std::max(left, 0); x <= std::min(left + 1, image.width - 1); ++x) {
      const float weight = (1 - std::abs(tap.x - x)) * (1 - std::abs(tap.y - y));
      const std::uint8_t* pixel = image.row(y) + x * bytes_per_pixel(image.format);
      for (int c = 0; c < channels; ++c) sum[c] += weight * pixel[c];
    }
  }
}

// The Sampler gives only luma. Here too, a pixel is the mean of all that it covers, so that a large
// face does not alias.
AlignedCrop cut(const ImageView& image, const Placement& square, int side) {
  const PixelFormat format = bytes_per_pixel(image.format) < 3 ? PixelFormat::kGrey : image.format;
  const int channels = bytes_per_pixel(format);
  const float footprint = 2 * square.half_width() / side;
  const int taps = static_cast<int>(std::clamp(std::round(footprint), 1.0F, kMaxTapsAcross));
  const auto position = [&](int pixel, int tap) {
    return (2.0F * (pixel * taps + tap) + 1) / (side * taps) - 1;
  };

  AlignedCrop crop{side, format, {}};
  crop.pixels.reserve(std::size_t{1} * side * side * channels);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      Colour sum{};
      for (int tap = 0; tap < taps * taps; ++tap) {
        const CropPoint point{position(x, tap % taps), position(y, tap / taps)};
        add_tap(image, square.to_frame(point), channels, sum);
      }
      for (int c = 0; c < channels; ++c) {
        crop.pixels.push_back(static_cast<std::uint8_t>(std::lround(sum[c] / (taps * taps))));
      }
    }
  }
  return crop;
}

}  // namespace

Matrix4 pose_matrix(const HeadPose& pose) {
  const auto [right, down, back] = axes_of(pose);
  return {{{right.x, down.x, back.x, pose.x},
           {right.y, down.y, back.y, pose.y},
           {right.z, down.z, back.z, pose.z},
           {0, 0, 0, 1}}};
}

std::optional<Point> project(const HeadPose& pose, const Lens& lens, Vector3 point) {
  const Vector3 seen = axes_of(pose).to_camera(point) + Vector3{pose.x, pose.y, pose.z};
  if (!(seen.z > 0)) return std::nullopt;
  return lens.centre + lens.focal_length / seen.z * Point{seen.x, seen.y};
}

Placement aligned_square(const Shape& keypoints, float margin) {
  if (!(margin >= 0 && margin <= kMaxMargin)) throw Error("a crop's margin must be from 0 to 2");

  // ArcFace fits the face to the template. The other way round would zoom in on a profile.
  MeanShape face;
  std::ranges::transform(keypoints, face.begin(), [](Point p) { return CropPoint{p.x, p.y}; });
  const Placement face_to_template = fit_square(face, arcface_template());
  const auto in_frame = [&](CropPoint corner) {
    const Point in_template = Placement::whole(kArcFaceSide, kArcFaceSide).to_frame(corner);
    const auto [x, y] = face_to_template.to_crop(in_template);
    return Point{x, y};
  };
  const Point centre = in_frame({0, 0});
  const Placement square{centre, in_frame({1, 0}) - centre, in_frame({0, 1}) - centre};
  if (!std::isnormal(square.half_width())) throw Error("these keypoints frame no face");
  return square.scaled(1 + 2 * margin);
}

AlignedCrop aligned_crop(const ImageView& image, const Shape& keypoints, int side, float margin) {
  check_image(image);
  if (side < 1 || side > kMaxCropSide) {
    throw Error("a crop's side must be from 1 to " + std::to_string(kMaxCropSide) + " pixels");
  }
  return cut(image, aligned_square(keypoints, margin), side);
}

}  // namespace freckle
