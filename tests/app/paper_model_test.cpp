// The paper's net, placed by dlib's detector, beside dlib's own landmarks on a real webcam clip.
#include <iostream>

#include "adapters/dlib_landmarks.h"
#include "io/sources/open.h"
#include "tests/app/program.h"

namespace freckle::app {
namespace {

// The mean over the keypoints, as a share of the outer eye distance.
float error_of(const nlohmann::json& face, const Shape& truth) {
  float sum = 0;
  for (int k = 0; k < kKeypointCount; ++k) {
    const nlohmann::json& point = face["keypoints"][std::string(kKeypointNames[k])];
    sum += length(Point{point[0], point[1]} - truth[k]);
  }
  return sum / kKeypointCount / outer_eye_distance(truth);
}

using PaperModel = InShell;

TEST_F(PaperModel, AgreesWithDlibOnAWebcamClip) {
  const std::string clip = FRECKLE_DATA_DIR "/video/webcam_frontal.avi";
  const std::string model = FRECKLE_SOURCE_DIR "/models/paper-small.frk";
  for (const std::string& file : {clip, model, std::string(adapters::kDlibShapeModel)}) {
    if (!std::filesystem::exists(file)) GTEST_SKIP() << "needs " << file;
  }
  ASSERT_EQ(run("freckle track '" + clip + "' --model '" + model + "' --out -"), 0) << err();
  const auto lines = json_lines(out());
  ASSERT_FALSE(lines.empty());

  adapters::DlibLandmarks dlib;
  const auto source = io::open_source(clip);
  std::size_t close = 0;
  float sum = 0;
  for (const nlohmann::json& line : lines) {
    const ImageView image = source->read().value().image;
    const auto boxes = dlib.detect(image);
    if (boxes.empty() || line["faces"].empty()) continue;
    const float error = error_of(line["faces"][0], dlib.predict(image, boxes[0]));
    if (error > 0.15F) continue;
    ++close;
    sum += error;
  }
  EXPECT_FALSE(source->read());
  std::cout << close << " of " << lines.size() << " frames are within 15%, and their mean error is "
            << 100 * sum / close << "%\n";
  EXPECT_GE(100 * close, 99 * lines.size());
}

}  // namespace
}  // namespace freckle::app
