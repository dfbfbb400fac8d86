#include "trainer/report/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "freckle/sampler.h"

namespace freckle::train {
namespace {

constexpr int kFaceSide = 192;
constexpr int kCaptionHeight = 18;
constexpr int kFilterSide = 64;
constexpr int kSubpixelBits = 4;

Png sheet_of(std::span<const cv::Mat> tiles, int most_columns) {
  const int count = static_cast<int>(tiles.size());
  const int columns = std::min(most_columns, count);
  const cv::Size cell = tiles.front().size() + cv::Size(2, 2);
  cv::Mat sheet(cell.height * ((count + columns - 1) / columns), cell.width * columns,
                tiles.front().type(), cv::Scalar::all(255));
  for (int i = 0; i < count; ++i) {
    const cv::Point corner(i % columns * cell.width + 1, i / columns * cell.height + 1);
    tiles[i].copyTo(sheet(cv::Rect(corner, tiles[i].size())));
  }
  std::vector<std::uint8_t> png;
  cv::imencode(".png", sheet, png);
  const auto bytes = std::as_bytes(std::span(png));
  return {bytes.begin(), bytes.end()};
}

cv::Scalar colour_of(int keypoint) {
  if (kMirroredKeypoint[keypoint] == keypoint) return {0, 230, 255};
  const bool is_left = kKeypointNames[keypoint].find("left") != std::string_view::npos;
  return is_left ? cv::Scalar(60, 230, 60) : cv::Scalar(50, 50, 255);
}

void draw_points(const Outcome& outcome, const Placement& view, cv::Mat& tile) {
  const auto at = [&](Point point) {
    const Point p = Placement::whole(kFaceSide, kFaceSide).to_frame(view.to_crop(point));
    return cv::Point(cv::Point2f(p.x, p.y) * (1 << kSubpixelBits));
  };
  const cv::Scalar blue(255, 190, 60);
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point label = outcome.truth.keypoints[k];
    if (is_labelled(label)) {
      cv::circle(tile, at(label), 3 << kSubpixelBits, blue, 1, cv::LINE_AA, kSubpixelBits);
    }
    if (!outcome.prediction) continue;
    const cv::Point predicted = at(outcome.prediction->keypoints[k]);
    if (is_labelled(label))
      cv::line(tile, at(label), predicted, blue, 1, cv::LINE_AA, kSubpixelBits);
    cv::circle(tile, predicted, 2 << kSubpixelBits, colour_of(k), cv::FILLED, cv::LINE_AA,
               kSubpixelBits);
  }
}

cv::Mat face_tile(const Outcome& outcome) {
  const Bounds box = bounding_box(outcome.truth.keypoints);
  const Placement view = Placement::square(box.centre, std::max(0.62F * length(box.size), 8.0F));
  std::vector<float> luma(std::size_t{kFaceSide} * kFaceSide);
  Sampler().crop(outcome.truth.image->view(), view, kFaceSide, kFaceSide, luma);

  cv::Mat tile;
  cv::Mat(luma).reshape(1, kFaceSide).convertTo(tile, CV_8U);
  cv::cvtColor(tile, tile, cv::COLOR_GRAY2BGR);
  draw_points(outcome, view, tile);
  return tile;
}

cv::Mat label_tile(const LabelledFace& face) {
  const GreyImage& image = *face.image;
  cv::Mat tile;
  cv::resize(cv::Mat(image.pixels).reshape(1, image.height), tile, {}, 2, 2, cv::INTER_CUBIC);
  cv::cvtColor(tile, tile, cv::COLOR_GRAY2BGR);
  const auto mark = [&](Point p, const cv::Scalar& colour) {
    if (!is_labelled(p)) return;
    const cv::Point at(cv::Point2f(2 * p.x + 0.5F, 2 * p.y + 0.5F) * (1 << kSubpixelBits));
    cv::circle(tile, at, 1 << kSubpixelBits, colour, cv::FILLED, cv::LINE_AA, kSubpixelBits);
  };
  for (const Point landmark : face.landmarks) mark(landmark, {60, 230, 60});
  for (const Point pupil : {face.pupils.left, face.pupils.right}) mark(pupil, {50, 50, 255});
  return tile;
}

}  // namespace

Png label_sheet(std::span<const LabelledFace> faces, int columns) {
  std::vector<cv::Mat> tiles(faces.size());
  std::ranges::transform(faces, tiles.begin(), label_tile);
  return sheet_of(tiles, columns);
}

Png face_picture(const Outcome& outcome) {
  const cv::Mat tile = face_tile(outcome);
  return sheet_of({&tile, 1}, 1);
}

std::string caption_of(const Outcome& outcome) {
  const Shape& truth = outcome.truth.keypoints;
  if (!has_error_unit(truth)) return "one label";
  const std::string verdict =
      outcome.prediction
          ? fmt::format("{:.1f}%", error_percent(truth, outcome.prediction->keypoints))
          : "missed";
  return fmt::format("{}, eyes {:.0f} px", verdict, error_unit(truth));
}

Png contact_sheet(std::span<const Outcome> outcomes, int columns) {
  std::vector<cv::Mat> tiles;
  for (const Outcome& outcome : outcomes) {
    cv::Mat& tile = tiles.emplace_back(face_tile(outcome));
    tile.push_back(cv::Mat(kCaptionHeight, kFaceSide, tile.type(), cv::Scalar::all(255)));
    cv::putText(tile, fmt::format("{}: {}", tiles.size(), caption_of(outcome)), {2, kFaceSide + 13},
                cv::FONT_HERSHEY_SIMPLEX, 0.42, cv::Scalar::all(0), 1, cv::LINE_AA);
  }
  return sheet_of(tiles, columns);
}

Png filter_sheet(const LayerSpec& layer) {
  const cv::Mat units = cv::Mat(layer.weights).reshape(1, layer.shape.outputs);
  std::vector<cv::Mat> tiles(std::min(units.rows, 96));
  for (int unit = 0; unit < std::ssize(tiles); ++unit) {
    const cv::Mat filter = units.row(unit).reshape(1, layer.shape.kernel);
    cv::Mat grey;
    filter.convertTo(grey, CV_8U, 127 / std::max(cv::norm(filter, cv::NORM_INF), 1e-20), 128);
    cv::resize(grey, tiles[unit], {kFilterSide, kFilterSide}, 0, 0, cv::INTER_NEAREST);
  }
  return sheet_of(tiles, 16);
}

}  // namespace freckle::train
