#include "trainer/render/samples.h"

#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>

#include "io/os/atomic_file.h"
#include "trainer/data/points.h"
#include "trainer/render/photography.h"

namespace freckle::train {
namespace {

std::string header() {
  std::string line = "file";
  for (int point = 0; point < kPointCount; ++point)
    line += fmt::format(",{0}_x,{0}_y", name_of_point(point));
  for (int value = 0; value < kValueCount; ++value) line += fmt::format(",{}", value_name(value));
  return line + ",pose_yaw,pose_pitch,pose_roll\n";
}

std::string row(const std::string& file, const LabelledFace& face) {
  std::string line = file;
  const auto add = [&](float number) {
    line += std::isnan(number) ? "," : fmt::format(",{:.3f}", number);
  };
  for (const Point point : all_points(face)) {
    add(point.x);
    add(point.y);
  }
  for (int value = 0; value < kValueCount; ++value) {
    add(face.values[value] / (value < kBlendshapeCount ? 1 : kRadiansPerDegree));
  }
  if (!face.axes) return line + ",,,\n";
  const Axes& head = *face.axes;
  add(std::asin(std::clamp(head.right.z, -1.0F, 1.0F)) / kRadiansPerDegree);
  add(std::atan2(-head.down.z, head.back.z) / kRadiansPerDegree);
  add(std::atan2(head.right.y, head.right.x) / kRadiansPerDegree);
  return line + "\n";
}

}  // namespace

std::filesystem::path write_samples(const std::filesystem::path& folder, const FaceSet& faces) {
  std::string table = header();
  for (const LabelledFace& face : faces) {
    std::vector<std::uint8_t> png;
    cv::imencode(".png", as_mat(*face.image), png);
    const std::string file = face.name + ".png";
    io::write_atomically(folder / file, std::as_bytes(std::span(png)));
    table += row(file, face);
  }
  std::filesystem::path labels = folder / "labels.csv";
  io::write_atomically(labels, table);
  return labels;
}

}  // namespace freckle::train
