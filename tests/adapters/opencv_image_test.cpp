#include "adapters/opencv_image.h"

#include <gtest/gtest.h>

namespace freckle::adapters {
namespace {

TEST(OpenCvImage, SharesThePixelsOfARegionBothWays) {
  const cv::Mat region = cv::Mat(8, 10, CV_8UC3)(cv::Rect(1, 2, 4, 3));
  const ImageView view = view_of(region);
  EXPECT_EQ(view.format, PixelFormat::kBgr);
  EXPECT_EQ(view.row(2), region.ptr(2));
  EXPECT_EQ(mat_of(view).ptr(2), region.ptr(2));
  EXPECT_EQ(mat_of(view).size(), region.size());
  EXPECT_THROW(view_of(cv::Mat(2, 2, CV_32F)), Error);
}

}  // namespace
}  // namespace freckle::adapters
