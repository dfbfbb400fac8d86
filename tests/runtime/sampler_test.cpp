#include "freckle/sampler.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "tests/runtime/kernel_paths.h"
#include "tests/support/random_model.h"

namespace freckle::testing {
namespace {

constexpr int kSide = 32;

std::vector<float> crop(const ImageView& image, const Placement& placement, KernelPath path,
                        Detail detail = Detail::kFine) {
  std::vector<float> values(kSide * kSide);
  Sampler(path).crop(image, placement, kSide, kSide, values, detail);
  return values;
}

// A copy of some bytes that ends where an unmapped page begins.
class GuardedBytes {
 public:
  explicit GuardedBytes(const std::vector<std::uint8_t>& bytes)
      : page_(sysconf(_SC_PAGESIZE)), size_((bytes.size() / page_ + 2) * page_) {
    base_ = static_cast<std::uint8_t*>(
        mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(base_ + size_ - page_, page_, PROT_NONE);
    data = std::copy_backward(bytes.begin(), bytes.end(), base_ + size_ - page_);
  }
  GuardedBytes(const GuardedBytes&) = delete;
  ~GuardedBytes() { munmap(base_, size_); }

  std::uint8_t* data;

 private:
  std::size_t page_;
  std::size_t size_;
  std::uint8_t* base_;
};

// Without trigonometry, whose last bit depends on the library.
Placement tilted(Point centre, float half_width) {
  return {centre, half_width * Point{0.875F, 0.5F}, half_width * Point{-0.5F, 0.875F}};
}

FRECKLE_ON_EVERY_PATH(Crop);

TEST_P(Crop, OfAKaggleImageIsExactlyThe3x3Mean) {
  const GreyImage image = random_image(96, 96);
  const std::vector<float> values = crop(image.view(), Placement::whole(96, 96), GetParam());
  for (int i = 0; i < kSide * kSide; ++i) {
    int sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
      sum += image.view().row(i / kSide * 3 + tap / 3)[i % kSide * 3 + tap % 3];
    }
    ASSERT_FLOAT_EQ(values[i], sum / 9.0F) << i;
  }
}

// Every model is trained through the sampler: if this number changes, they are all stale.
TEST_P(Crop, MatchesItsGoldenOutputs) {
  const GreyImage image = random_image(700, 500);
  std::uint32_t hash = 0;
  Sampler sampler(GetParam());
  for (const float half_width : {9.0F, 30.0F, 70.0F, 150.0F, 250.0F, 500.0F, 900.0F}) {
    const Placement placement = tilted({310.25F, 220.5F}, half_width);
    std::vector<float> values = crop(image.view(), placement, GetParam());
    sampler.normalise(values);
    values.resize(values.size() + 21 * 17);
    sampler.crop_local_contrast(image.view(), placement, 21, 17, std::span(values).last(21 * 17));
    for (const float value : values) hash = hash * 31 + std::bit_cast<std::uint32_t>(value);
  }
  EXPECT_EQ(hash, 2795717864U);
}

TEST_P(Crop, GivesAnUprightCropTheBitsOfItsSquaresOneByOne) {
  const GreyImage image = random_image(300, 200);
  constexpr int kWidth = 64;
  constexpr int kHeight = 128;  // In two bands.
  for (const float step : {0.5F, 1.25F, 2.75F, 5.5F}) {
    const Point centre{140.25F, 90.5F};
    std::vector<Point> centres;
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        centres.push_back(centre + step * Point{x - 0.5F * (kWidth - 1), y - 0.5F * (kHeight - 1)});
      }
    }
    Sampler sampler(GetParam());
    std::vector<float> cropped(centres.size());
    std::vector<float> sampled(centres.size());
    sampler.crop(image.view(), {centre, {step * kWidth / 2, 0}, {0, step * kHeight / 2}}, kWidth,
                 kHeight, cropped);
    sampler.sample(image.view(), centres, step, sampled);
    EXPECT_EQ(cropped, sampled) << step;
  }
}

TEST_P(Crop, ReadsARampAtTheRightPlaceAtEveryScale) {
  GreyImage ramp{1020, 1020};
  for (int i = 0; i < 1020 * 1020; ++i) ramp.pixels.push_back((i % 1020 + i / 1020 + 4) / 8);
  for (const float half_width : {10.0F, 40.0F, 90.0F, 180.0F, 340.0F}) {
    const Placement placement = tilted({505.3F, 511.8F}, half_width).mirrored();
    for (const Detail detail : {Detail::kFine, Detail::kCoarse}) {
      const std::vector<float> values = crop(ramp.view(), placement, GetParam(), detail);
      for (int i = 0; i < kSide * kSide; ++i) {
        const int row = i / kSide;
        const Point at = placement.to_frame({(i % kSide + 0.5F) / 16 - 1, (row + 0.5F) / 16 - 1});
        // The ramp and the cells are each rounded to half a level.
        ASSERT_NEAR(values[i], (at.x + at.y) / 8, 1) << half_width;
      }
    }
  }
}

TEST_P(Crop, AveragesNoiseAwayInALargeFace) {
  const GreyImage noise = random_image(900, 900);
  const std::vector<float> values = crop(noise.view(), tilted({450, 450}, 300), GetParam());
  // One tap would have a deviation of 74.
  float squares = 0;
  for (const float value : values) squares += (value - 127.5F) * (value - 127.5F);
  EXPECT_LT(std::sqrt(squares / values.size()), 74 / 4);
}

TEST_P(Crop, IsTheSameInEveryPixelFormatAndReadsNothingPastTheImage) {
  constexpr int kWidth = 331;
  constexpr int kHeight = 203;
  for (const PixelFormat format : {PixelFormat::kGrey, PixelFormat::kYuyv, PixelFormat::kBgr,
                                   PixelFormat::kRgb, PixelFormat::kBgra, PixelFormat::kRgba}) {
    const int size = bytes_per_pixel(format);
    const int stride = kWidth * size + 5;
    const GuardedBytes bytes(random_bytes(stride * kHeight - 5, 2));
    const ImageView image{bytes.data, kWidth, kHeight, stride, format};
    GreyImage grey{kWidth, kHeight};
    const int red = format == PixelFormat::kRgb || format == PixelFormat::kRgba ? 0 : 2;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      const std::uint8_t* p = image.row(i / kWidth) + i % kWidth * size;
      grey.pixels.push_back(size < 3 ? *p
                                     : (77 * p[red] + 150 * p[1] + 29 * p[2 - red] + 128) / 256);
    }
    for (const float half_width : {20.0F, 60.0F, 120.0F, 250.0F, 500.0F, 5000.0F}) {
      const Placement corner = tilted({kWidth - 9.0F, kHeight - 4.0F}, half_width);
      EXPECT_EQ(crop(image, corner, GetParam()), crop(grey.view(), corner, KernelPath::kPortable));
    }
  }
}

TEST_P(Crop, StaysWithinTheImageForAnyPlacement) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  for (const int side : {1, 2, 5, 40}) {
    const GuardedBytes bytes(std::vector<std::uint8_t>(side * side, 90));
    for (const Placement& placement : {tilted({-1e9F, 1e9F}, 50), tilted({1, 1}, 0),
                                       tilted({1, 1}, 1e30F), tilted({kNan, 3}, kNan)}) {
      for (const float value : crop({bytes.data, side, side, side}, placement, GetParam())) {
        ASSERT_FLOAT_EQ(value, 90);
      }
    }
  }
}

TEST_P(Crop, NormalisesToZeroMeanAndUnitVarianceAndLeavesABlankFinite) {
  const std::vector<std::uint8_t> bytes = random_bytes(1001, 4);
  std::vector<float> values(bytes.begin(), bytes.end());
  Sampler(GetParam()).normalise(values);
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 1001, 0, 1e-5);
  EXPECT_NEAR(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / 1001, 1,
              1e-5);

  std::vector<float> blank(64, 200);
  Sampler(GetParam()).normalise(blank);
  EXPECT_EQ(blank, std::vector<float>(64, 0));
}

}  // namespace
}  // namespace freckle::testing
