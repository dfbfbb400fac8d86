#include "freckle/model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "cascade.h"
#include "freckle/predictor.h"
#include "model_file.h"
#include "tests/runtime/kernel_paths.h"
#include "tests/support/errors.h"
#include "tests/support/random_model.h"
#include "tests/support/scratch_folder.h"

namespace freckle::testing {
namespace {

using ::testing::HasSubstr;

std::string parse_error(std::span<const std::byte> bytes) {
  return error_of([&] { parse_model(bytes); });
}

TEST(ModelFile, KeepsEverythingThroughARoundTrip) {
  const ModelSpec spec = random_cascade();
  const std::vector<std::byte> bytes = serialize_model(spec);
  const ModelSpec read = parse_model(bytes);
  EXPECT_EQ(read.recipe, spec.recipe);
  EXPECT_EQ(read.credits, spec.credits);
  EXPECT_EQ(read.mean_shape, spec.mean_shape);
  EXPECT_EQ(read.stages[1].network.layers[2].int8_weights,
            spec.stages[1].network.layers[2].int8_weights);
  EXPECT_EQ(serialize_model(read), bytes);
}

TEST(ModelFile, SaysThatItIsTruncatedWhereverItIsCut) {
  const std::vector<std::byte> bytes = serialize_model(random_cascade());
  for (std::size_t size = 0; size < bytes.size(); size += 1 + size / 2) {
    EXPECT_THAT(parse_error(std::span(bytes).first(size)), HasSubstr("truncated")) << size;
  }
  EXPECT_THAT(parse_error(std::span(bytes).first(bytes.size() - 1)), HasSubstr("truncated"));
}

TEST(ModelFile, SaysThatItIsCorruptWhereverABitFlips) {
  std::vector<std::byte> bytes = serialize_model(random_cascade());
  for (std::size_t at = 8; at < bytes.size(); at += 1 + at / 2) {
    bytes[at] ^= std::byte{0x40};
    EXPECT_THAT(parse_error(bytes), HasSubstr("corrupt")) << at;
    bytes[at] ^= std::byte{0x40};
  }
}

TEST(ModelFile, SaysThatItIsTooNew) {
  std::vector<std::byte> bytes = serialize_model(random_cascade());
  const std::string_view key = R"("version":")";
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  bytes.at(text.find(key) + key.size()) = std::byte{'9'};
  seal_model(bytes);
  EXPECT_THAT(parse_error(bytes), HasSubstr("too new"));
}

TEST(ModelFile, NamesAnOversizedOrMissingFileWithoutReadingIt) {
  const ScratchFolder folder;
  const auto file = folder.write("oversized.frk", "");
  std::filesystem::resize_file(file, kMaxModelBytes + 1);
  EXPECT_THAT(error_of([&] { read_model(file); }),
              HasSubstr("oversized.frk: the model is oversized"));
  std::filesystem::remove(file);
  EXPECT_THAT(error_of([&] { read_model(file); }), HasSubstr("oversized.frk: No such file"));
}

// Never remake this file: it stands for the models that users have stored.
TEST(ModelFile, OfVersion1StillGivesItsKeypoints) {
  const Model model = Model::load(FRECKLE_SOURCE_DIR "/tests/runtime/version1.frk");
  EXPECT_EQ(model.spec().finder->face_width, 8);
  const GreyImage image = random_image(96, 96);
  Cascade cascade(model);
  Estimate face = cascade.locate(image.view(), Placement::whole(96, 96));
  cascade.refine(image.view(), face);
  EXPECT_NEAR(face.keypoints[kRightEyeCenter].x, 28.450, 0.01);
  EXPECT_NEAR(face.keypoints[kNoseTip].y, 56.183, 0.01);
  EXPECT_NEAR(face.expected_error->at(kLeftEyeCenter), 1.484, 0.01);
  EXPECT_NEAR(*face.score, 0.49433, 0.0001);
}

TEST(Model, RefusesPartsThatDoNotFit) {
  const auto error_after = [](const std::function<void(ModelSpec&)>& change) {
    ModelSpec spec = random_cascade();
    change(spec);
    return error_of([&] { Model{spec}; });
  };
  EXPECT_THAT(error_after([](auto& m) { m.stages[0].network.layers[1].shape.outputs = 1 << 30; }),
              HasSubstr("16384"));
  EXPECT_THAT(error_after([](auto& m) { m.stages[0].network.layers[1].int8_weights.pop_back(); }),
              HasSubstr("match its shape"));
  EXPECT_THAT(error_after([](auto& m) { m.stages[1].network.layers[0].scales[0] = NAN; }),
              HasSubstr("finite"));
  EXPECT_THAT(error_after([](auto& m) { m.stages[1].layout.keypoints[0] = 15; }),
              HasSubstr("stage 'eye': a keypoint is unknown"));
  EXPECT_THAT(error_after([](auto& m) { m.stages[0].layout.has_score = false; }),
              HasSubstr("outputs do not match"));
  EXPECT_THAT(error_after([](auto& m) { m.finder->level_step = 1; }), HasSubstr("level step"));
}

TEST(FitSquare, RecoversASimilarityFromTheKeypointsThatAreThere) {
  const Placement truth = Placement::square({120, 80}, 55, 0.7F);
  Shape shape;
  for (int k = 0; k < kKeypointCount; ++k) {
    shape[k] = k % 3 == 0 ? truth.to_frame(kToyMeanShape[k]) : Point{NAN, NAN};
  }
  const Placement fitted = fit_square(kToyMeanShape, shape);
  EXPECT_LT(length(fitted.centre - truth.centre), 1e-3);
  EXPECT_NEAR(fitted.half_width(), 55, 1e-3);
  EXPECT_NEAR(fitted.roll(), 0.7F, 1e-5);
}

TEST(Cascade, PutsEachKeypointOnItsOwnSideAlsoInAMirror) {
  Cascade cascade{Model(random_cascade())};
  const GreyImage image = random_image(200, 200);
  const Placement square = Placement::square({100, 100}, 50, 0.3F);
  for (const bool mirrored : {false, true}) {
    Estimate face = cascade.locate(image.view(), mirrored ? square.mirrored() : square);
    cascade.refine(image.view(), face, mirrored);
    for (int k = 0; k < kKeypointCount; ++k) {
      EXPECT_LT(length(square.to_crop(face.keypoints[k]) - kToyMeanShape[k]), 0.15) << k;
    }
  }
}

FRECKLE_ON_EVERY_PATH(Prediction);

TEST_P(Prediction, HasThePortablePathsBits) {
  const GreyImage image = random_image(160, 120);
  const auto faces_on = [&](KernelPath path) {
    ModelSpec spec = random_cascade();
    spec.thresholds.accept_score = 0.1F;
    spec.finder->threshold = 0.1F;
    std::vector<Shape> shapes;
    for (const Face& face : Predictor(Model(spec, path), {80}).find(image.view())) {
      shapes.push_back(face.keypoints);
    }
    return shapes;
  };
  EXPECT_FALSE(faces_on(GetParam()).empty());
  EXPECT_EQ(faces_on(GetParam()), faces_on(KernelPath::kPortable));
}

}  // namespace
}  // namespace freckle::testing
