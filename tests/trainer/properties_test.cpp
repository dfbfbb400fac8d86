// Laws that geometry, crops and quantisation obey for any input.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "freckle/sampler.h"
#include "packed_model.h"
#include "tests/support/random_model.h"
#include "trainer/learning/quantize.h"
#include "trainer/nets/net.h"

namespace freckle::train {
namespace {

int any_int(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }
float any_float(float low, float high) { return std::lerp(low, high, any_int(0, 9973) / 9973.0F); }

Placement any_square() {
  return Placement::square({any_float(-100, 300), any_float(-100, 300)}, any_float(2, 400),
                           any_float(-3.1F, 3.1F));
}

TEST(Placement, TakesAnyPointThereAndBack) {
  EXPECT_TRUE(rc::check([] {
    const Placement crop = any_int(0, 1) == 0 ? any_square() : any_square().mirrored();
    const CropPoint point{any_float(-2, 2), any_float(-2, 2)};
    RC_ASSERT(length(crop.to_crop(crop.to_frame(point)) - point) < 1e-4F);
  }));
}

TEST(FitSquare, MovesWithAnySimilarityOfTheShape) {
  EXPECT_TRUE(rc::check([] {
    const Placement motion = any_square();
    Shape shape;
    Shape moved;
    for (int k = 0; k < kKeypointCount; ++k) {
      const CropPoint p =
          testing::kToyMeanShape[k] + CropPoint{any_float(0, 0.3F), any_float(0, 0.3F)};
      shape[k] = {p.x, p.y};
      moved[k] = motion.to_frame(p);
    }
    const Point corner = fit_square(testing::kToyMeanShape, shape).to_frame({1, 1});
    RC_ASSERT(length(fit_square(testing::kToyMeanShape, moved).to_frame({1, 1}) -
                     motion.to_frame({corner.x, corner.y})) < 0.01F);
  }));
}

TEST(Crop, OfAnySizeAndPlaceIsAMeanOfPixelsAndTheSameOnEveryPath) {
  EXPECT_TRUE(rc::check([] {
    const GreyImage image = testing::random_image(any_int(1, 200), any_int(1, 200), any_int(0, 99));
    const Placement square = any_square();
    const int width = any_int(1, 40);
    const int height = any_int(1, 40);
    const auto crop = [&](KernelPath path) {
      std::vector<float> values(std::size_t{1} * width * height);
      Sampler(path).crop(image.view(), square, width, height, values);
      return values;
    };
    const std::vector<float> values = crop(KernelPath::kPortable);
    const auto [darkest, lightest] = std::minmax_element(image.pixels.begin(), image.pixels.end());
    RC_ASSERT(*std::min_element(values.begin(), values.end()) > *darkest - 0.001F);
    RC_ASSERT(*std::max_element(values.begin(), values.end()) < *lightest + 0.001F);
    for (const KernelPath path : supported_kernel_paths()) RC_ASSERT(crop(path) == values);
  }));
}

TEST(Quantisation, KeepsEveryWeightWithinHalfAStepWhateverItsScale) {
  EXPECT_TRUE(rc::check([] {
    const LayerShape shape{1, any_int(1, 20), 4};
    const LayerSpec layer = random_layer(shape, Activation::kLinear, std::exp(any_float(-8, 8)),
                                         Random(any_int(0, 999)));
    Batch batch{Matrix(4, 16)};
    Random(1).fill_normal(span_of(batch.inputs));
    const NetworkSpec int8 = quantize_network({{layer}}, 4, {batch});
    for (std::size_t i = 0; i < layer.weights.size(); ++i) {
      const float step = int8.layers[0].scales[i / 16] * int8.input_scale;
      RC_ASSERT(std::abs(step * int8.layers[0].int8_weights[i] - layer.weights[i]) <=
                0.501F * step);
    }
  }));
}

TEST(Quantisation, LetsEveryRectifiedLayerSumItsChainsIn16Bits) {
  EXPECT_TRUE(rc::check([] {
    LayerSpec hidden = random_layer({1, 16, 4}, Activation::kRectified, 1, Random(any_int(0, 999)));
    const float tilt = any_float(-3, 3);  // Like-signed weights reach furthest.
    for (float& weight : hidden.weights) weight += tilt;
    Batch batch{Matrix(4, 16)};
    Random(1).fill_normal(span_of(batch.inputs));
    const LayerSpec output = random_layer({16, 2}, Activation::kLinear, 1, Random(0));
    const NetworkSpec int8 = quantize_network({{hidden, output}}, 4, {batch});
    RC_ASSERT(pack_network(int8, kernels_for(KernelPath::kPortable)).front().chains_fit);
  }));
}

}  // namespace
}  // namespace freckle::train
