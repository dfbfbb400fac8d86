#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>

#include "adapters/opencv_image.h"
#include "io/images/image_file.h"
#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"

namespace freckle::io {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(OpenCvImage, SharesThePixelsOfARegionBothWays) {
  const cv::Mat region = cv::Mat(8, 10, CV_8UC3)(cv::Rect(1, 2, 4, 3));
  const ImageView view = adapters::view_of(region);
  EXPECT_EQ(view.format, PixelFormat::kBgr);
  EXPECT_EQ(view.row(2), region.ptr(2));
  EXPECT_EQ(adapters::mat_of(view).ptr(2), region.ptr(2));
  EXPECT_EQ(adapters::mat_of(view).size(), region.size());
  EXPECT_THROW(adapters::view_of(cv::Mat(2, 2, CV_32F)), Error);
}

class ImageFile : public testing::Test {
 protected:
  static std::string encode(const cv::Mat& image, const char* extension = ".png") {
    std::vector<std::uint8_t> bytes;
    cv::imencode(extension, image, bytes);
    return {bytes.begin(), bytes.end()};
  }
  GreyImage read(const std::string& bytes) { return read_image(folder.write("image", bytes)); }

  ScratchFolder folder;
  cv::Mat ramp = cv::Mat_<std::uint8_t>({1, 3}, {0, 100, 255});
};

TEST_F(ImageFile, GivesTheSamePixelsInEveryFormatAndDepth) {
  for (const char* extension : {".png", ".bmp", ".tiff", ".pgm", ".webp"}) {
    EXPECT_THAT(read(encode(ramp, extension)).pixels, ElementsAre(0, 100, 255)) << extension;
  }
  for (const double white : {65535, 4095, 1023}) {
    cv::Mat deep;
    ramp.convertTo(deep, CV_16U, white / 255);
    EXPECT_THAT(read(encode(deep)).pixels, ElementsAre(0, 100, 255)) << white;
  }
}

TEST_F(ImageFile, HidesWhatIsTransparent) {
  const cv::Mat black = cv::Mat_<cv::Vec4b>({1, 3}, {{0, 0, 0, 255}, {0, 0, 0, 55}, {0, 0, 0, 0}});
  EXPECT_THAT(read(encode(black)).pixels, ElementsAre(0, 200, 255));
}

TEST_F(ImageFile, TurnsAPngByItsExifOrientation) {
  const std::string quarter_turn =
      "\0\0\0\032eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xD6\x67\x4B\x69"s;
  const GreyImage image = read(encode(ramp).insert(33, quarter_turn));
  EXPECT_EQ(image.width, 1);
  EXPECT_THAT(image.pixels, ElementsAre(0, 100, 255));
}

TEST_F(ImageFile, IsAnErrorWhenCutShort) {
  cv::Mat noise(64, 64, CV_8UC3);
  cv::randu(noise, 0, 255);
  for (const char* extension : {".png", ".bmp", ".tiff", ".ppm", ".webp"}) {
    const std::string file = encode(noise, extension);
    EXPECT_THAT(error_of([&] { read(file.substr(0, file.size() / 2)); }), HasSubstr("not a whole"))
        << extension;
  }
}

// With no pixels after the header, any later refusal would say that the file is cut short.
TEST_F(ImageFile, IsRefusedByItsHeaderIfTooLarge) {
  EXPECT_THAT(error_of([&] { read("P5 30000 30000 255\n"); }), HasSubstr("30000x30000, outside"));
  EXPECT_THAT(error_of([&] { read("P5 90000 90000 255\n"); }), HasSubstr("outside the limit"));
  EXPECT_NO_THROW(cv::Mat(2, 30000, CV_8U));
}

}  // namespace
}  // namespace freckle::io
