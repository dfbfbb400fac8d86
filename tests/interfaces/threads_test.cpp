// `.ci/full threads` runs this under ThreadSanitizer.
#include <gtest/gtest.h>

#include <future>
#include <vector>

#include "freckle/freckle.h"
#include "tests/interfaces/eager_model.h"

namespace freckle::testing {
namespace {

std::vector<Shape> track_and_predict(const Model& model) {
  Tracker tracker(model, {.max_faces = 2, .min_face_size = 0.5F});
  std::vector<Shape> shapes;
  for (int n = 0; n < 5; ++n) {
    const GreyImage frame = random_image(96, 72, n);
    for (const Face& face : tracker.track(frame.view(), n / 30.0)) shapes.push_back(face.keypoints);
  }
  for (const Face& face : Predictor(model).find(random_image(48, 48).view())) {
    shapes.push_back(face.keypoints);
  }
  return shapes;
}

TEST(Threads, OneModelGivesEveryThreadTheSameFaces) {
  const Model shared(eager_model());
  std::vector<std::future<std::vector<Shape>>> threads(8);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, track_and_predict, std::cref(shared));
  }

  const std::vector<Shape> expected = track_and_predict(Model(eager_model()));
  ASSERT_GE(expected.size(), 5U);
  for (auto& thread : threads) EXPECT_TRUE(thread.get() == expected);
}

}  // namespace
}  // namespace freckle::testing
