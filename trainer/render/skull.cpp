#include "trainer/render/skull.h"

namespace freckle::train {
namespace {

constexpr int kColumns = 49;
constexpr int kDomeRows = 10;
constexpr int kRows = 24;
constexpr float kRadius = 9;
constexpr float kRowAngle = kHalfTurn / 2 / (kDomeRows - 1);

float azimuth_of_column(int column) { return kHalfTurn * (2.0F * column / (kColumns - 1) - 1); }

Vector3 direction(int column, int row) {
  const float from_crown = kRowAngle * row + 0.01F;
  const float azimuth = azimuth_of_column(column);
  return {std::sin(from_crown) * std::sin(azimuth), std::cos(from_crown),
          std::sin(from_crown) * std::cos(azimuth)};
}

}  // namespace

Skull::Skull(const Head& head) {
  Vertices directions;
  for (const Vector3 vertex : head.rest) directions.push_back(unit(vertex - kCentre));
  for (int i = 0; i < kDomeRows * kColumns; ++i) {
    const Vector3 wanted = direction(i % kColumns, i / kColumns);
    const auto nearest =
        std::ranges::max_element(directions, {}, [&](Vector3 d) { return dot(d, wanted); });
    vertices_.push_back(static_cast<int>(nearest - directions.begin()));
  }
}

Sheet Skull::drape(const Sitter& subject, const Drape& drape, Random& random) const {
  // Hems are given on the head at rest, and follow this one's eyes.
  const int bridge = subject.head->landmarks[27];
  const Vector3 centre =
      kCentre + Vector3{0, subject.vertices[bridge].y - subject.head->rest[bridge].y, 0};
  const Noise noise(random);
  Sheet sheet;
  for (int row = 0; row < kRows; ++row) {
    const int dome_row = std::min(row, kDomeRows - 1);
    const float fall = (row - dome_row) * kRowAngle * kRadius;
    for (int column = 0; column < kColumns; ++column) {
      const Vector3 out = direction(column, dome_row);
      const float azimuth = azimuth_of_column(column);
      const float radius =
          length(subject.vertices[vertices_[dome_row * kColumns + column]] - centre);
      const float inside = drape.inside(azimuth, kCentre.y + radius * out.y - fall);
      const float lump = 1 + drape.lumpiness * noise(3 * out.x + 0.15F * fall,
                                                     3 * out.z + 2 * out.y - 0.2F * fall);
      const float thickness =
          mix(drape.hem_thickness, drape.thickness * lump, ramp(inside, -1, 2 + drape.thickness));
      const float narrowing = 1 - drape.taper * std::min(fall, 14.0F);
      sheet.vertices.push_back(centre + (radius * narrowing + thickness) * out -
                               Vector3{0, fall, 0});
      sheet.places.push_back({kRadius * azimuth, kRadius * kRowAngle * row, inside});
    }
  }
  sheet.weave(kColumns);
  return sheet;
}

}  // namespace freckle::train
