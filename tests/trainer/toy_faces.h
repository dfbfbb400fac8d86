// Made-up faces for the trainer's tests: a bright spot at each keypoint.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <random>
#include <string>

#include "trainer/data/face_set.h"

namespace freckle::train {

// Roughly where the keypoints are in Kaggle's images.
inline constexpr Shape kToyShape = {{{66, 38},
                                     {30, 38},
                                     {59, 38},
                                     {73, 38},
                                     {37, 38},
                                     {23, 38},
                                     {56, 29},
                                     {80, 30},
                                     {40, 29},
                                     {16, 30},
                                     {48, 57},
                                     {63, 76},
                                     {33, 76},
                                     {48, 73},
                                     {48, 83}}};

inline LabelledFace toy_face(const std::string& name, Point shift = {}) {
  auto image =
      std::make_shared<GreyImage>(GreyImage{96, 96, std::vector<std::uint8_t>(96 * 96, 40)});
  LabelledFace face{name, name, image};
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point centre = face.keypoints[k] = kToyShape[k] + shift;
    for (int y = static_cast<int>(centre.y) - 3; y <= centre.y + 3; ++y) {
      for (int x = static_cast<int>(centre.x) - 3; x <= centre.x + 3; ++x) {
        const float distance = length(Point{static_cast<float>(x), static_cast<float>(y)} - centre);
        if (distance < 3)
          image->pixels[y * 96 + x] = static_cast<std::uint8_t>(250 - 70 * distance);
      }
    }
  }
  return face;
}

// Each is shifted by up to 3 pixels each way.
inline FaceSet toy_faces(int count, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto shift = [&] { return static_cast<float>(random() % 97) / 16 - 3; };
  FaceSet faces;
  for (int i = 0; i < count; ++i) faces.push_back(toy_face(std::to_string(i), {shift(), shift()}));
  return faces;
}

inline std::string pgm_of(const ImageView& grey) {
  std::string bytes = fmt::format("P5 {} {} 255\n", grey.width, grey.height);
  for (int y = 0; y < grey.height; ++y) bytes.append(grey.row(y), grey.row(y) + grey.width);
  return bytes;
}

inline std::string keypoint_header() {
  std::string text;
  for (const std::string_view name : kKeypointNames) text += fmt::format("{0}_x,{0}_y,", name);
  return text;
}

inline std::string keypoint_cells(const Shape& shape) {
  std::string text;
  for (const Point p : shape) text += is_labelled(p) ? fmt::format("{},{},", p.x, p.y) : ",,";
  return text;
}

inline std::string pixel_cell(const GreyImage& image) {
  std::string text;
  for (const int grey : image.pixels) text += std::to_string(grey) + " ";
  text.pop_back();
  return text;
}

// As the competition's training.csv.
inline std::string kaggle_csv(const FaceSet& faces) {
  std::string text = keypoint_header() + "Image\n";
  for (const LabelledFace& face : faces) {
    text += keypoint_cells(face.keypoints) + pixel_cell(*face.image) + "\n";
  }
  return text;
}

}  // namespace freckle::train
