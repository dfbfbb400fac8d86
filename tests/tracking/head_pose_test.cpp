#include "freckle/head_pose.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace freckle {
namespace {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

using Head = PerKeypoint<Vector3>;

// Centimetres. No head made from these is the solver's own.
struct Features {
  float eye_span = 9;  // Between the outer corners.
  float nose_drop = 3.6F;
  float nose_reach = 3.2F;
  float mouth_drop = 6.6F;
  float mouth_width = 5.4F;
  float jaw_drop = 0;
  float brow_rise = 0;
};

Head head_with(const Features& f) {
  const float span = f.eye_span;
  Head head{};
  head[kLeftEyeCenter] = {0.35F * span, 0, 0};
  head[kLeftEyeInnerCorner] = {0.2F * span, 0.1F, 0};
  head[kLeftEyeOuterCorner] = {0.5F * span, 0, 0.5F};
  head[kLeftEyebrowInnerEnd] = {0.14F * span, -1.6F - f.brow_rise, -1.2F};
  head[kLeftEyebrowOuterEnd] = {0.63F * span, -1.4F - f.brow_rise, 1};
  head[kNoseTip] = {0, f.nose_drop, -f.nose_reach};
  head[kMouthLeftCorner] = {f.mouth_width / 2, f.mouth_drop + f.jaw_drop / 3, -0.1F};
  head[kMouthCenterTopLip] = {0, f.mouth_drop - 0.4F, -1.7F};
  head[kMouthCenterBottomLip] = {0, f.mouth_drop + 1.2F + f.jaw_drop, -1.4F};
  for (int k = 0; k < kKeypointCount; ++k) {
    if (head[k].x > 0) head[kMirroredKeypoint[k]] = {-head[k].x, head[k].y, head[k].z};
  }
  return head;
}

const Features kPeople[] = {
    {},
    {.eye_span = 8.5F, .nose_drop = 3.9F, .nose_reach = 3.5F, .mouth_drop = 7.2F},
    {.eye_span = 9.5F, .nose_drop = 3.2F, .nose_reach = 2.7F, .mouth_drop = 6.3F},
    {.mouth_width = 7, .jaw_drop = 2.5F, .brow_rise = 0.8F}};

// The documented convention, written out apart from axes_of().
Vector3 turned(Vector3 p, const HeadPose& pose) {
  const auto rotate = [](float& a, float& b, float degrees) {
    const Point q = Placement::square({}, 1, degrees * kDegree).to_frame({a, b});
    a = q.x;
    b = q.y;
  };
  rotate(p.z, p.y, pose.pitch);
  rotate(p.x, p.z, pose.yaw);
  rotate(p.x, p.y, pose.roll);
  return p;
}

Shape photograph(const Head& head, const HeadPose& pose, const Lens& lens) {
  Shape shape;
  for (int k = 0; k < kKeypointCount; ++k) {
    const Vector3 p = turned(head[k], pose) + Vector3{pose.x, pose.y, pose.z};
    shape[k] = lens.centre + lens.focal_length / p.z * Point{p.x, p.y};
  }
  return shape;
}

std::vector<HeadPose> many_poses() {
  std::vector<HeadPose> poses;
  for (const float yaw : {-45.F, -20.F, 0.F, 30.F}) {
    for (const float pitch : {-25.F, 0.F, 25.F}) {
      for (const float roll : {-150.F, -20.F, 0.F, 70.F}) {
        poses.push_back({yaw, pitch, roll, 0, 0, 35});
        poses.push_back({yaw, pitch, roll, 20, -12, 60});
        poses.push_back({yaw, pitch, roll, -50, 30, 200});
      }
    }
  }
  return poses;
}

HeadPose pose_of(const Shape& shape, const Lens& lens) {
  return estimate_pose(shape, lens).value();
}

const Lens kWebcam = Lens::of_frame(640, 480, 60);

TEST(HeadPose, RecoversKnownPosesOfOtherHeads) {
  const std::vector<HeadPose> poses = many_poses();
  const auto count = static_cast<float>(poses.size() * std::size(kPeople));
  HeadPose mean_error;
  for (const Features& person : kPeople) {
    for (const HeadPose& truth : poses) {
      const HeadPose pose = pose_of(photograph(head_with(person), truth, kWebcam), kWebcam);
      EXPECT_NEAR(pose.yaw, truth.yaw, 9);
      EXPECT_NEAR(pose.pitch, truth.pitch, 10);
      EXPECT_NEAR(pose.roll, truth.roll, 7);
      const Vector3 miss = Vector3{pose.x, pose.y, pose.z} - Vector3{truth.x, truth.y, truth.z};
      EXPECT_LT(std::sqrt(dot(miss, miss)), 0.12F * truth.z);
      mean_error.yaw += std::abs(pose.yaw - truth.yaw) / count;
      mean_error.pitch += std::abs(pose.pitch - truth.pitch) / count;
      mean_error.roll += std::abs(pose.roll - truth.roll) / count;
      mean_error.z += std::abs(pose.z / truth.z - 1) / count;
    }
  }
  EXPECT_LT(mean_error.yaw, 2);
  EXPECT_LT(mean_error.pitch, 3);
  EXPECT_LT(mean_error.roll, 1.5);
  EXPECT_LT(mean_error.z, 0.04);
  std::printf("mean errors: yaw %.1f, pitch %.1f, roll %.1f degrees, distance %.1f%%\n",
              mean_error.yaw, mean_error.pitch, mean_error.roll, 100 * mean_error.z);
}

TEST(HeadPose, SignsAreAsDocumented) {
  Shape shape = photograph(head_with({}), {.z = 60}, kWebcam);
  shape[kNoseTip] += {8, -8};
  EXPECT_GT(pose_of(shape, kWebcam).yaw, 5) << "a nose towards the image's right";
  EXPECT_GT(pose_of(shape, kWebcam).pitch, 5) << "a nose towards the image's top";

  for (Point& point : shape) point += {100, 50 + 0.3F * (point.x - kWebcam.centre.x)};
  const HeadPose pose = pose_of(shape, kWebcam);
  EXPECT_GT(pose.roll, 5) << "the image's right side lower";
  EXPECT_GT(pose.x, 5);
  EXPECT_GT(pose.y, 2);
}

TEST(HeadPose, AxesAreTheHeadsOwn) {
  for (const HeadPose& pose : many_poses()) {
    const Vector3 miss = axes_of(pose).to_camera({1, 2, 3}) - turned({1, 2, 3}, pose);
    EXPECT_LT(dot(miss, miss), 1e-9);
  }
}

TEST(HeadPose, AMirrorNegatesYawRollAndX) {
  const Shape shape = photograph(head_with({}), {25, -10, 15, 12, 5, 50}, kWebcam);
  Shape mirrored;
  for (int k = 0; k < kKeypointCount; ++k) {
    mirrored[kMirroredKeypoint[k]] = {2 * kWebcam.centre.x - shape[k].x, shape[k].y};
  }
  const HeadPose a = pose_of(shape, kWebcam);
  const HeadPose b = pose_of(mirrored, kWebcam);
  EXPECT_NEAR(b.yaw, -a.yaw, 0.01);
  EXPECT_NEAR(b.pitch, a.pitch, 0.01);
  EXPECT_NEAR(b.roll, -a.roll, 0.01);
  EXPECT_NEAR(b.x, -a.x, 0.01);
}

TEST(HeadPose, NeedsTheRightFieldOfViewForDistance) {
  const Lens wide = Lens::of_frame(480, 640, 100);
  const Shape shape = photograph(head_with({}), {10, 0, 0, 30, 20, 50}, wide);
  EXPECT_NEAR(pose_of(shape, wide).z, 50, 2);
  EXPECT_NEAR(pose_of(shape, wide).yaw, 10, 3);
  EXPECT_GT(pose_of(shape, Lens::of_frame(480, 640, 60)).z, 80);
}

TEST(HeadPose, IsEmptyForKeypointsInOnePlace) {
  Shape shape;
  shape.fill(kWebcam.centre);
  EXPECT_FALSE(estimate_pose(shape, kWebcam));
}

}  // namespace
}  // namespace freckle
