#include "io/demo/portrait.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/images/jpeg.h"

namespace freckle::embedded {
std::span<const std::byte> portrait();
}

namespace freckle::io {
namespace {

constexpr std::uint8_t kBackdrop = 128;  // Also neutral chroma.

// In the photograph. The square fits Kaggle's mean shape to the keypoints.
constexpr Placement kSquare{{224.15F, 113.55F}, {54.83F, 3.32F}, {-3.32F, 54.83F}};
constexpr Shape kKeypoints = {{{246.7F, 103.7F},
                               {203.3F, 101.5F},
                               {238, 105},
                               {255, 104},
                               {212, 104},
                               {195, 101},
                               {236, 93},
                               {265, 98},
                               {216, 92},
                               {186, 94},
                               {225, 127},
                               {246, 141},
                               {200, 139},
                               {223, 141},
                               {222, 156}}};

io::ImageBuffer decode_portrait(PixelFormat format) {
  const std::span<const std::byte> jpeg = embedded::portrait();
  ImageBuffer image;
  decode_jpeg({reinterpret_cast<const std::uint8_t*>(jpeg.data()), jpeg.size()}, format, image);
  return image;
}

GreyImage channel_of(const ImageBuffer& image, int channel) {
  const int step = bytes_per_pixel(image.format);
  GreyImage plane{image.width, image.height, std::vector<std::uint8_t>(image.pixels.size() / step)};
  for (std::size_t i = 0; i < plane.pixels.size(); ++i) {
    plane.pixels[i] = image.pixels[i * step + channel];
  }
  return plane;
}

Point pixel(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

const Placement* nearest(std::span<const Placement> faces, Point point) {
  return &*std::ranges::min_element(faces, {}, [&](const Placement& face) {
    return dot(point - face.centre, point - face.centre);
  });
}

}  // namespace

Portrait::Portrait() : luma_(channel_of(decode_portrait(PixelFormat::kGrey), 0)) {
  const ImageBuffer colour = decode_portrait(PixelFormat::kBgr);
  bgr_ = {channel_of(colour, 0), channel_of(colour, 1), channel_of(colour, 2)};
}

ImageView Portrait::render(int width, int height, std::span<const Placement> faces,
                           PixelFormat format) {
  frame_.reshape(width, height, format);
  std::ranges::fill(frame_.pixels, kBackdrop);
  for (int y = 0; y < height && !faces.empty(); ++y) {
    for (int first = 0, end = 0; first < width; first = end) {
      const Placement* face = nearest(faces, pixel(first, y));
      while (++end < width && nearest(faces, pixel(end, y)) == face) continue;
      paint_run(*face, y, first, end);
    }
  }
  return frame_.view();
}

void Portrait::paint_run(const Placement& face, int y, int first_x, int end_x) {
  const auto in_photograph = [&](int x) { return kSquare.to_frame(face.to_crop(pixel(x, y))); };
  const int count = end_x - first_x;
  const Point start = in_photograph(first_x);
  const Point step = (1.0F / count) * (in_photograph(end_x) - start);
  const float footprint = std::max(1.0F, length(step));

  centres_.resize(count);
  cover_.resize(count);
  samples_.resize(count);
  const Point last = pixel(luma_.width - 1, luma_.height - 1);
  for (int i = 0; i < count; ++i) {
    const Point p = centres_[i] = start + static_cast<float>(i) * step;
    const float inside = std::min(std::min(p.x, last.x - p.x), std::min(p.y, last.y - p.y));
    cover_[i] = std::min(std::max(inside / footprint + 1, 0.0F), 1.0F);  // Smooths the edge.
  }

  const int bytes = bytes_per_pixel(frame_.format);
  for (int byte = 0; byte < bytes; ++byte) {
    const GreyImage* plane = plane_for(byte);
    if (plane == nullptr) continue;
    sampler_.sample(plane->view(), centres_, footprint, samples_);
    std::uint8_t* out = frame_.row(y) + first_x * bytes + byte;
    for (int i = 0; i < count; ++i) {
      out[i * bytes] = kBackdrop + 0.5F + cover_[i] * (samples_[i] - kBackdrop);
    }
  }
}

// Null for a byte that the tracker does not read: YUYV's chroma, or a fourth channel.
const GreyImage* Portrait::plane_for(int byte) const {
  if (bytes_per_pixel(frame_.format) < 3) return byte == 0 ? &luma_ : nullptr;
  if (byte == 3) return nullptr;
  const bool is_rgb = frame_.format == PixelFormat::kRgb || frame_.format == PixelFormat::kRgba;
  return &bgr_[is_rgb ? 2 - byte : byte];
}

Shape Portrait::keypoints(const Placement& face) {
  Shape shape;
  std::ranges::transform(kKeypoints, shape.begin(),
                         [&](Point point) { return face.to_frame(kSquare.to_crop(point)); });
  return shape;
}

Placement Portrait::demo_face(int width, int height, double time) {
  const auto wave = [&](int cycles) {
    return static_cast<float>(std::sin(2 * std::numbers::pi * cycles * time / kPeriod));
  };
  const auto side = static_cast<float>(std::min(width, height));
  const Point centre{0.5F * width + 0.12F * side * wave(2),
                     0.5F * height - side * (0.13F - 0.03F * wave(5))};
  return Placement::square(centre, side * (0.21F + 0.035F * wave(1)),
                           kSquare.roll() + 0.2F * wave(3));
}

}  // namespace freckle::io
