#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>
#include <pugixml.hpp>

#include "tests/trainer/toy_model.h"
#include "trainer/report/markup.h"
#include "trainer/report/pictures.h"
#include "trainer/report/robustness.h"
#include "trainer/report/verdict.h"

namespace freckle::train {
namespace {

using testing::HasSubstr;
using testing::Not;

cv::Mat decoded(Png png) {
  return cv::imdecode(cv::Mat(1, static_cast<int>(png.size()), CV_8U, png.data()),
                      cv::IMREAD_UNCHANGED);
}

TEST(Markup, EncodesBase64AsRfc4648Does) {
  const auto encoded = [](std::string_view text) { return base64(std::as_bytes(std::span(text))); };
  EXPECT_EQ(encoded("f"), "Zg==");
  EXPECT_EQ(encoded("fo"), "Zm8=");
  EXPECT_EQ(encoded("foobar\xfb\xff\xbf"), "Zm9vYmFy+/+/");
}

TEST(Chart, SpansItsAxesAndKeepsNamesAsText) {
  const std::string name = "<script>&\"";
  const Chart chart{
      name, "x", "y", {{name, {{0, 1}, {1, 10}, {1.5, NAN}, {2, 100}}}}, Scale::kLogarithmic};
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(to_svg({&chart, 1}).c_str()));
  const pugi::xml_node line = svg.child("svg").child("g").child("polyline");
  EXPECT_STREQ(line.attribute("points").value(), "62.0,244.0 203.0,138.0 344.0,32.0 ");
  EXPECT_EQ(line.next_sibling().child_value(), name);
}

TEST(Chart, DrawsFlatAndEmptySeries) {
  const std::vector<Chart> charts = {
      {.series = {{"flat", {{1, 0}}}}, .y_scale = Scale::kLogarithmic},
      {.series = {{"diverged", {{1, INFINITY}}}}}};
  EXPECT_THAT(to_svg(charts), Not(HasSubstr("nan")));
}

TEST(ContactSheet, ShowsTheSubjectsLeftInGreenAndMissedFacesWithoutDots) {
  const LabelledFace face = toy_face("a");
  const std::vector<Outcome> outcomes = {{face, Face{.keypoints = face.keypoints}}, {face}};
  const cv::Mat sheet = decoded(contact_sheet(outcomes, 8));
  const auto green_in_quarter = [&](int quarter) {
    cv::Mat green;
    cv::inRange(sheet.colRange(quarter * sheet.cols / 4, (quarter + 1) * sheet.cols / 4),
                cv::Scalar(0, 200, 0), cv::Scalar(80, 255, 80), green);
    return cv::countNonZero(green);
  };
  EXPECT_EQ(green_in_quarter(0), 0);
  EXPECT_GT(green_in_quarter(1), 0);
  EXPECT_EQ(green_in_quarter(2) + green_in_quarter(3), 0);
}

TEST(FilterSheet, ShowsWeightsInTheirPlacesAroundMidGrey) {
  const LayerSpec layer{.shape = {.inputs = 1, .outputs = 1, .kernel = 2},
                        .weights = {0, 0.5F, -0.5F, 0}};
  const cv::Mat sheet = decoded(filter_sheet(layer));
  EXPECT_EQ(sheet.at<std::uint8_t>(10, 10), 128);
  EXPECT_EQ(sheet.at<std::uint8_t>(10, 50), 255);
  EXPECT_EQ(sheet.at<std::uint8_t>(50, 10), 1);
}

// The faces miss by these many pixels in turn. A pixel is 2%.
std::string verdict_for(int faces, const std::vector<float>& before,
                        const std::vector<float>& after) {
  const auto outcomes = [&](const std::vector<float>& misses) {
    std::vector<Outcome> all(faces, {toy_face(""), Face{.keypoints = kToyShape}});
    for (int i = 0; i < faces; ++i) {
      for (Point& point : all[i].prediction->keypoints) point.x += misses[i % misses.size()];
    }
    return all;
  };
  return verdict_on(outcomes(before), outcomes(after), "the old one");
}

TEST(Verdict, SaysFirstWhetherItGotBetter) {
  using testing::StartsWith;
  EXPECT_THAT(
      verdict_for(20, {1, 3}, {1, 2}),
      StartsWith("Better: the error is 3.00%, against 4.00% for the old one, on the same 20"));
  EXPECT_THAT(verdict_for(20, {1, 2}, {1, 3}), StartsWith("Worse"));
  EXPECT_THAT(verdict_for(20, {1, 2}, {2, 0.9F}), StartsWith("No clear change"));
  EXPECT_THAT(verdict_for(2, {3}, {1}), StartsWith("Too few faces to tell: the error is 2.00%"));
  EXPECT_THAT(verdict_for(0, {}, {}), StartsWith("Cannot tell"));
}

TEST(Robustness, OfTheMeanShapeIsPerfectOnlyWhenUndisturbed) {
  const Model model(mean_shape_model());
  const std::vector<Chart> charts = robustness_charts({&model, 1}, toy_faces(2));
  ASSERT_EQ(charts.size(), 3);
  for (const Chart& chart : charts) {
    const double undisturbed = chart.title == "Scale" ? 1 : 0;
    for (const auto [amount, error] : chart.series[0].points) {
      EXPECT_EQ(error < 0.01, std::abs(amount - undisturbed) < 1e-6) << chart.title << amount;
    }
  }
  // 30% of the 96-pixel square, over eyes 50 pixels apart.
  EXPECT_NEAR(charts[1].series[0].points.back().y, 30 * 96 / 50.0, 0.01);
}

}  // namespace
}  // namespace freckle::train
