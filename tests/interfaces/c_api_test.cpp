#include "freckle/c_api.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <thread>

#include "freckle/freckle.h"
#include "tests/interfaces/eager_model.h"
#include "tests/support/scratch_folder.h"

namespace freckle::testing {
namespace {

using ::testing::HasSubstr;

class CApi : public ::testing::Test {
 protected:
  // Frees the model at once: the tracker must not need it.
  FreckleStatus create(const ModelSpec& spec) {
    const std::vector<std::byte> bytes = serialize_model(spec);
    const auto file =
        folder.write("model.frk", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    FreckleModel* model = nullptr;
    EXPECT_EQ(freckle_model_load(file.c_str(), &model), FRECKLE_OK);
    freckle_tracker_free(tracker);
    const FreckleStatus status = freckle_tracker_create(model, &options, &tracker);
    freckle_model_free(model);
    return status;
  }

  FreckleStatus track(double time = 0) {
    return freckle_track(tracker, &frame, time, &faces, &count);
  }

  void TearDown() override { freckle_tracker_free(tracker); }

  ScratchFolder folder;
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
      for (std::size_t i = 0; i < count; ++i) expect_same(faces[i], expected[i]);
    }
  }
}

TEST_F(CApi, WhatTheModelCannotGiveIsNan) {
  ModelSpec spec = eager_model();
  StageLayout layout = spec.stages[0].layout;
  layout.has_errors = layout.has_score = false;
  spec.stages = {random_stage(layout)};
  ASSERT_EQ(create(spec), FRECKLE_OK);
  ASSERT_EQ(track(), FRECKLE_OK);
  ASSERT_GT(count, 0U);
  EXPECT_TRUE(std::isnan(faces[0].score));
  EXPECT_TRUE(std::isnan(faces[0].expected_error[0]));
}

TEST_F(CApi, ABadFrameGivesNoFacesAndTheTrackerGoesOn) {
  ASSERT_EQ(create(eager_model()), FRECKLE_OK);
  ASSERT_EQ(track(), FRECKLE_OK);
  frame.format = 7;
  EXPECT_EQ(track(), FRECKLE_BAD_ARGUMENT);
  EXPECT_THAT(freckle_last_error(), HasSubstr("pixel format 7"));
  EXPECT_EQ(count, 0U);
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

TEST_F(CApi, NamesTheKeypoints) {
  EXPECT_STREQ(freckle_keypoint_name(10), "nose_tip");
  EXPECT_EQ(freckle_keypoint_name(-1), nullptr);
  EXPECT_EQ(freckle_keypoint_name(FRECKLE_KEYPOINT_COUNT), nullptr);
}

}  // namespace
}  // namespace freckle::testing
