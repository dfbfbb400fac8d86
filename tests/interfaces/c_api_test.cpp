#include "freckle/c_api.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <thread>

#include "freckle/freckle.h"
#include "tests/interfaces/eager_model.h"
#include "tests/support/scratch_folder.h"

namespace freckle::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::NanSensitiveFloatEq;
using ::testing::Pointwise;

class CApi : public ::testing::Test {
 protected:
  // Frees the model at once: the tracker must not need it.
  FreckleStatus create(const ModelSpec& spec) {
    const std::vector<std::byte> bytes = serialize_model(spec);
    FreckleModel* model = nullptr;
    EXPECT_EQ(freckle_model_parse(bytes.data(), bytes.size(), &model), FRECKLE_OK);
    freckle_tracker_free(tracker);
    const FreckleStatus status = freckle_tracker_create(model, &options, &tracker);
    freckle_model_free(model);
    return status;
  }

  FreckleStatus track(double time = 0) {
    return freckle_track(tracker, &frame, time, &faces, &count);
  }

  void TearDown() override { freckle_tracker_free(tracker); }

  std::vector<std::uint8_t> pixels = random_bytes(300 * 48, 1);
  FreckleImage frame{pixels.data(), 64, 48, 300, FRECKLE_GREY};
  FreckleOptions options{.max_faces = 2, .smooth = 0, .min_face_size = 0.6F, .field_of_view = 45};
  FreckleTracker* tracker = nullptr;
  const FreckleFace* faces = nullptr;
  std::size_t count = 0;
};

void expect_same(const FreckleFace& actual, const Face& face) {
  EXPECT_EQ(actual.id, face.id);
  EXPECT_EQ(actual.score, face.score);
  for (int k = 0; k < kKeypointCount; ++k) {
    EXPECT_EQ((Point{actual.keypoints[k][0], actual.keypoints[k][1]}), face.keypoints[k]);
    EXPECT_EQ(actual.expected_error[k], face.expected_error.value()[k]);
  }
  const HeadPose pose = face.pose.value();
  EXPECT_EQ((std::array{actual.yaw, actual.pitch, actual.roll, actual.x, actual.y, actual.z}),
            (std::array{pose.yaw, pose.pitch, pose.roll, pose.x, pose.y, pose.z}));
}

Point point_of(const float (&xy)[2]) { return {xy[0], xy[1]}; }

void expect_same(const FreckleFaceDetails* actual, const Face& face) {
  ASSERT_NE(actual, nullptr);
  expect_same(actual->face, face);
  EXPECT_THAT(actual->box, ElementsAre(face.box.x, face.box.y, face.box.width, face.box.height));
  for (int i = 0; i < kLandmarkCount; ++i) {
    EXPECT_EQ(point_of(actual->landmarks[i]), face.landmarks.value()[i]);
  }
  EXPECT_EQ(point_of(actual->left_pupil), face.pupils.value().left);
  EXPECT_EQ(point_of(actual->right_pupil), face.pupils.value().right);
  EXPECT_EQ(actual->gaze_yaw, face.gaze.value().yaw);
  EXPECT_EQ(actual->gaze_pitch, face.gaze.value().pitch);
  EXPECT_THAT(actual->expression, Pointwise(NanSensitiveFloatEq(), face.expression.value()));
}

TEST_F(CApi, KeepsTheLayoutsThatCompiledProgramsRelyOn) {
  EXPECT_EQ(sizeof(FreckleFace), 212U);
  EXPECT_EQ(offsetof(FreckleFace, yaw), 188U);
  EXPECT_EQ(sizeof(FreckleOptions), 16U);
}

TEST_F(CApi, GivesTheSameFacesAsTheCppInterfaceInEveryFormat) {
  using enum PixelFormat;
  Tracker reference(Model(eager_model()), {2, false, 0.6F, 45});
  ASSERT_EQ(create(eager_model()), FRECKLE_OK);
  for (const auto& [constant, format] : {std::pair(FRECKLE_GREY, kGrey),
                                         {FRECKLE_BGR, kBgr},
                                         {FRECKLE_RGB, kRgb},
                                         {FRECKLE_BGRA, kBgra},
                                         {FRECKLE_RGBA, kRgba},
                                         {FRECKLE_YUYV, kYuyv},
                                         {FRECKLE_NV12, kNv12}}) {
    frame.format = constant;
    ASSERT_EQ(freckle_tracker_reset(tracker), FRECKLE_OK);
    reference.reset();
    for (const double time : {0.0, 0.03}) {
      const auto expected = reference.track({pixels.data(), 64, 48, 300, format}, time);
      ASSERT_EQ(track(time), FRECKLE_OK);
      ASSERT_GT(count, 0U);
      ASSERT_EQ(count, expected.size());
      for (std::size_t i = 0; i < count; ++i) {
        expect_same(faces[i], expected[i]);
        expect_same(freckle_tracker_details(tracker, i), expected[i]);
      }
      EXPECT_EQ(freckle_tracker_details(tracker, count), nullptr);
    }
  }
}

TEST_F(CApi, FindsTheSameFacesInAStillAsTheCppInterfaceWithAModelFromAFile) {
  const ScratchFolder folder;
  const std::vector<std::byte> bytes = serialize_model(eager_model());
  const auto file =
      folder.write(u8"modèle 顔.frk", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  FreckleModel* model = nullptr;
  ASSERT_EQ(freckle_model_load(reinterpret_cast<const char*>(file.u8string().c_str()), &model),
            FRECKLE_OK);
  EXPECT_EQ(freckle_model_name(model), eager_model().name);
  EXPECT_EQ(freckle_model_credits(model), eager_model().credits);
  EXPECT_EQ(freckle_model_kernel_path(model), name_of(default_kernel_path()));

  FrecklePredictorOptions settings = freckle_default_predictor_options();
  settings.min_face_width = 30;
  settings.field_of_view = 45;
  FrecklePredictor* predictor = nullptr;
  ASSERT_EQ(freckle_predictor_create(model, &settings, &predictor), FRECKLE_OK);
  freckle_model_free(model);

  const auto expected = Predictor(Model(eager_model()), {.min_face_width = 30, .field_of_view = 45})
                            .find({pixels.data(), 64, 48, 300});
  ASSERT_EQ(freckle_find(predictor, &frame, &faces, &count), FRECKLE_OK);
  ASSERT_GT(count, 0U);
  ASSERT_EQ(count, expected.size());
  for (std::size_t i = 0; i < count; ++i) {
    expect_same(faces[i], expected[i]);
    expect_same(freckle_predictor_details(predictor, i), expected[i]);
  }
  freckle_predictor_free(predictor);
}

TEST_F(CApi, LinesThingsUpWithAFaceAsTheCppInterfaceDoes) {
  const ImageView view{pixels.data(), 64, 48, 300};
  const Face face = Tracker(Model(eager_model()), {2, false, 0.6F, 45}).track(view, 0).front();
  ASSERT_EQ(create(eager_model()), FRECKLE_OK);
  ASSERT_EQ(track(), FRECKLE_OK);

  std::array<float, 16> matrix{};
  ASSERT_EQ(freckle_pose_matrix(faces, matrix.data()), FRECKLE_OK);
  for (int i = 0; i < 16; ++i) EXPECT_EQ(matrix[i], pose_matrix(face.pose.value())[i / 4][i % 4]);

  const std::array<float, 6> points = {1, 2, 3, 0, 0, -1e6F};
  std::array<float, 4> seen{};
  ASSERT_EQ(freckle_project(faces, 64, 48, 45, points.data(), 2, seen.data()), FRECKLE_OK);
  EXPECT_EQ((Point{seen[0], seen[1]}), project(*face.pose, Lens::of_frame(64, 48, 45), {1, 2, 3}));
  EXPECT_TRUE(std::isnan(seen[2]));

  std::vector<std::uint8_t> crop(20 * 20);
  ASSERT_EQ(freckle_aligned_crop(faces, &frame, 20, 0.3F, crop.data(), crop.size()), FRECKLE_OK);
  EXPECT_EQ(crop, aligned_crop(view, face.keypoints, 20, 0.3F).pixels);
  EXPECT_EQ(freckle_aligned_crop(faces, &frame, 21, 0, crop.data(), crop.size()),
            FRECKLE_BAD_ARGUMENT);
  EXPECT_THAT(freckle_last_error(), HasSubstr("441 bytes"));
}

TEST_F(CApi, WhatTheModelCannotGiveIsNan) {
  ModelSpec spec = eager_model();
  StageLayout layout = spec.stages[0].layout;
  layout.has_errors = layout.has_score = false;
  layout.points = layout.values = {};
  spec.stages = {random_stage(layout)};
  ASSERT_EQ(create(spec), FRECKLE_OK);
  ASSERT_EQ(track(), FRECKLE_OK);
  ASSERT_GT(count, 0U);
  EXPECT_TRUE(std::isnan(faces[0].score));
  const FreckleFaceDetails& details = *freckle_tracker_details(tracker, 0);
  for (const float value : {faces[0].expected_error[0], details.landmarks[67][1],
                            details.left_pupil[0], details.gaze_pitch, details.expression[0]}) {
    EXPECT_TRUE(std::isnan(value));
  }
  EXPECT_GT(details.box[2], 0);
}

TEST_F(CApi, ABadFrameGivesNoFacesAndTheTrackerGoesOn) {
  ASSERT_EQ(create(eager_model()), FRECKLE_OK);
  ASSERT_EQ(track(), FRECKLE_OK);
  frame.format = 7;
  EXPECT_EQ(track(), FRECKLE_BAD_ARGUMENT);
  EXPECT_THAT(freckle_last_error(), HasSubstr("pixel format 7"));
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(freckle_tracker_details(tracker, 0), nullptr);
  frame.format = FRECKLE_GREY;
  frame.stride = 10;
  EXPECT_EQ(track(), FRECKLE_BAD_ARGUMENT);
  EXPECT_THAT(freckle_last_error(), HasSubstr("stride"));
  frame.stride = 300;
  EXPECT_EQ(track(0.03), FRECKLE_OK);
  EXPECT_GT(count, 0U);
}

TEST_F(CApi, TellsABadModelFromBadOptions) {
  FreckleModel* model = nullptr;
  EXPECT_EQ(freckle_model_load("no such.frk", &model), FRECKLE_BAD_MODEL);
  EXPECT_THAT(freckle_last_error(), HasSubstr("no such.frk"));

  ModelSpec without_finder = eager_model();
  without_finder.finder.reset();
  EXPECT_EQ(create(without_finder), FRECKLE_BAD_MODEL);

  options.max_faces = 0;
  EXPECT_EQ(create(eager_model()), FRECKLE_BAD_ARGUMENT);
  EXPECT_EQ(tracker, nullptr);
}

TEST_F(CApi, RefusesNullPointers) {
  ASSERT_EQ(create(eager_model()), FRECKLE_OK);
  FreckleModel* model = nullptr;
  for (const FreckleStatus status :
       {freckle_model_load(nullptr, &model), freckle_model_load("a.frk", nullptr),
        freckle_tracker_create(nullptr, nullptr, nullptr), freckle_tracker_reset(nullptr),
        freckle_model_parse(nullptr, 8, &model), freckle_model_built_in(nullptr),
        freckle_tracker_recentre(nullptr), freckle_tracker_set_min_score(nullptr, 0),
        freckle_predictor_create(nullptr, nullptr, nullptr),
        freckle_find(nullptr, &frame, &faces, &count),
        freckle_track(nullptr, &frame, 0, &faces, &count),
        freckle_track(tracker, nullptr, 0, &faces, &count),
        freckle_track(tracker, &frame, 0, nullptr, &count),
        freckle_track(tracker, &frame, 0, &faces, nullptr)}) {
    EXPECT_EQ(status, FRECKLE_BAD_ARGUMENT);
  }
}

TEST_F(CApi, EachThreadHasItsOwnLastError) {
  freckle_tracker_reset(nullptr);
  std::thread([] { freckle_model_load(nullptr, nullptr); }).join();
  EXPECT_STREQ(freckle_last_error(), "tracker is null");
}

TEST_F(CApi, NamesTheKeypointsAndBlendshapes) {
  EXPECT_STREQ(freckle_blendshape_name(kJawOpen), "jawOpen");
  EXPECT_EQ(freckle_blendshape_name(FRECKLE_BLENDSHAPE_COUNT), nullptr);
  EXPECT_EQ(freckle_blendshape_index("jawOpen"), kJawOpen);
  EXPECT_EQ(freckle_blendshape_index("jaw"), -1);
  EXPECT_STREQ(freckle_keypoint_name(10), "nose_tip");
  EXPECT_EQ(freckle_keypoint_name(-1), nullptr);
  EXPECT_EQ(freckle_keypoint_name(FRECKLE_KEYPOINT_COUNT), nullptr);
}

}  // namespace
}  // namespace freckle::testing
