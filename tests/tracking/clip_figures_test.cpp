// The figures that are measured on real clips. They skip without FRECKLE_DATA_DIR.
#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <string>

#include "freckle/predictor.h"
#include "freckle/tracker.h"
#include "io/images/image_buffer.h"
#include "io/sources/open.h"
#include "tests/tracking/figures.h"
#include "tests/tracking/steadiness.h"

namespace freckle {
namespace {

using Faces = std::vector<Face>;
using Film = std::vector<Faces>;  // By frame.

std::filesystem::path clips() { return std::filesystem::path(FRECKLE_DATA_DIR) / "video"; }

class Clip : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(clips())) GTEST_SKIP() << "FRECKLE_DATA_DIR has no clips";
  }
};

using Edit = std::function<ImageView(const ImageView&)>;

// `clip` is relative to the folder of clips.
Film track(const std::string& clip, TrackerOptions options = {},
           const Edit& edit = std::identity()) {
  const std::unique_ptr<io::Source> source = io::open_source(clips() / clip);
  Tracker tracker(Model::built_in(), options);
  Film film;
  while (const std::optional<io::Frame> frame = source->read()) {
    const std::span<const Face> faces = tracker.track(edit(frame->image), frame->time);
    film.emplace_back(faces.begin(), faces.end());
  }
  return film;
}

// Throws if a frame has no face.
std::vector<Shape> shapes_in(const Film& film) {
  std::vector<Shape> shapes;
  for (const Faces& faces : film) shapes.push_back(faces.at(0).keypoints);
  return shapes;
}

bool has_a_face(const Faces& faces) { return !faces.empty(); }

double frames_with_a_face(std::span<const Faces> film) {
  return static_cast<double>(std::ranges::count_if(film, has_a_face));
}

double ids_used(const Film& film) {
  std::set<int> ids;
  for (const Faces& faces : film) {
    for (const Face& face : faces) ids.insert(face.id);
  }
  return static_cast<double>(ids.size());
}

TEST_F(Clip, AStillFaceDoesNotShake) {
  expect_at_most("still_glasses: jitter", 100 * jitter(shapes_in(track("still_glasses.mp4"))), 0.06,
                 "%");
  expect_at_most("still_glasses: jitter without smoothing",
                 100 * jitter(shapes_in(track("still_glasses.mp4", {.smooth = false}))), 0.3, "%");
}

TEST_F(Clip, SmoothedPointsDoNotTrailAQuickFace) {
  const Film smoothed = track("fast_motion_glasses.mp4");
  const Film raw = track("fast_motion_glasses.mp4", {.smooth = false});
  double lag = 0;
  for (std::size_t t = 0; t < raw.size(); ++t) {
    if (!raw[t].empty()) lag += normalised_distance(smoothed[t][0].keypoints, raw[t][0].keypoints);
  }
  expect_at_most("fast_motion_glasses: lag", 100 * lag / frames_with_a_face(raw), 2, "%");
}

TEST_F(Clip, OneFaceKeepsOneIdThroughout) {
  for (const auto& [clip, least] : {std::pair{"webcam_frontal.avi", 99},
                                    {"webcam_low_light.wmv", 99},
                                    {"fast_motion_glasses.mp4", 99},
                                    {"webcam_expressions_hand.mp4", 98},
                                    {"portrait_phone_glasses.mp4", 98},
                                    {"talking_dark_skin_goatee.mpg", 98}}) {
    const Film film = track(clip);
    const std::string name = std::filesystem::path(clip).stem();
    expect_at_least((name + ": frames tracked").c_str(),
                    100 * frames_with_a_face(film) / film.size(), least, "%");
    expect_at_most((name + ": ids").c_str(), ids_used(film), 1);
  }
}

TEST_F(Clip, AFaceIsFollowedFromDarkToLightAndIntoProfile) {
  constexpr std::size_t kFirstLabelled = 299;
  const Film film = track("david.webm");
  std::ifstream boxes(clips() / "david_boxes.txt");
  int labelled = 0;
  int inside = 0;
  Point corner;
  Point size;
  for (char comma = 0;
       boxes >> corner.x >> comma >> corner.y >> comma >> size.x >> comma >> size.y;) {
    const Faces& faces = film.at(kFirstLabelled + labelled++);
    const Point p = faces.empty() ? Point{-1, -1} : centroid(faces[0].keypoints) - corner;
    if (p.x >= 0 && p.x <= size.x && p.y >= 0 && p.y <= size.y) ++inside;
  }
  expect_at_least("david: frames with the points' centre in the labelled box",
                  100.0 * inside / labelled, 95, "%");
}

TEST_F(Clip, AFaceThatLeavesIsDroppedAndFoundAgain) {
  const Film film = track("leave_reenter.mp4");
  expect_at_most("leave_reenter: frames with a face in 95-175",
                 frames_with_a_face(std::span(film).subspan(95, 81)), 0);
  expect_at_most("leave_reenter: first frame with it back",
                 std::find_if(film.begin() + 176, film.end(), has_a_face) - film.begin(), 203);
}

TEST_F(Clip, AHandAndACupAreNoFace) {
  expect_at_most("noface_hand_cup: frames with a face",
                 frames_with_a_face(track("noface_hand_cup.mp4")), 0);
}

TEST_F(Clip, ThreePeopleWhoHideEachOtherKeepTheirIds) {
  // Its HOG detector's mean with the frames doubled in size. At their own size it finds 2.19.
  constexpr double kDlibFaces = 2.85;
  const Film film = track("webcam_three_people.avi");
  double faces = 0;
  for (const Faces& frame : film) faces += frame.size();
  expect_at_least("webcam_three_people: faces in a frame", faces / film.size(), kDlibFaces);
  expect_at_most("webcam_three_people: ids", ids_used(film), 4);
}

TEST_F(Clip, ACutToAnotherPersonGivesANewId) {
  const Film film = track("../faults/scene_cut.mp4");
  EXPECT_NE(film.front().at(0).id, film.back().at(0).id);
}

TEST_F(Clip, ANewcomerIsFoundUnderAPanningCamera) {
  const Film film = track("../faults/newcomer.mkv");
  const auto has_two = [](const Faces& faces) { return faces.size() == 2; };
  expect_at_most("newcomer: first frame with the second face",
                 std::ranges::find_if(film, has_two) - film.begin(), 250);
}

TEST_F(Clip, FiveFramesASecondGiveThePredictorsKeypoints) {
  Predictor predictor(Model::built_in());
  Film stills;
  const Film film = track("../faults/slow_rate.mp4", {}, [&](const ImageView& image) {
    stills.push_back(predictor.find(image));
    return image;
  });
  int wrong = 0;
  for (std::size_t t = 0; t < film.size(); ++t) {
    if (stills[t].empty()) continue;
    if (normalised_distance(film[t].at(0).keypoints, stills[t][0].keypoints) > 0.3F) ++wrong;
  }
  expect_at_most("slow_rate: frames over 30% from the predictor's keypoints", wrong, 0);
}

TEST_F(Clip, FewFramesASecondOrDroppedOnesGiveThePredictorsKeypoints) {
  Predictor predictor(Model::built_in());
  int compared = 0;
  int wrong = 0;
  for (const char* clip : {"webcam_expressions_hand.mp4", "fast_motion_glasses.mp4",
                           "portrait_phone_glasses.mp4", "david.webm"}) {
    const std::unique_ptr<io::Source> source = io::open_source(clips() / clip);
    std::array<Tracker, 3> trackers;
    for (int t = 0; const std::optional<io::Frame> frame = source->read(); ++t) {
      const std::array is_shown = {t % 3 == 0, t % 6 == 0, t % 21 < 9 && t % 3 == 0};
      if (!is_shown[0]) continue;
      const Faces still = predictor.find(frame->image);
      for (std::size_t i = 0; i < trackers.size(); ++i) {
        if (!is_shown[i]) continue;
        const std::span<const Face> faces = trackers[i].track(frame->image, frame->time);
        if (faces.empty() || still.empty()) continue;
        ++compared;
        if (normalised_distance(faces[0].keypoints, still[0].keypoints) > 0.3F) ++wrong;
      }
    }
  }
  expect_at_most("Four clips at 5 and 10 frames a second, and with gaps: the same",
                 100.0 * wrong / compared, 0.5, "%");
}

TEST_F(Clip, TheLargestFaceThatThePredictorFindsIsTrackedFromTheStart) {
  Predictor predictor(Model::built_in());
  Film stills;
  const Film film = track("webcam_three_people.avi", {}, [&](const ImageView& image) {
    if (stills.size() < 30) stills.push_back(predictor.find(image));
    return image;
  });
  int left_out = 0;
  for (std::size_t t = 0; t < stills.size(); ++t) {
    const auto is_it = [&](const Face& face) {
      return normalised_distance(face.keypoints, stills[t].at(0).keypoints) < 0.3F;
    };
    if (std::ranges::none_of(film[t], is_it)) ++left_out;
  }
  expect_at_most("webcam_three_people: first 30 frames without the predictor's largest face",
                 left_out, 2);
}

TEST_F(Clip, ThePoseDoesNotSpike) {
  const Film film = track("david.webm");
  float spike = 0;
  for (std::size_t t = 401; t < 460; ++t) {
    if (film[t - 1].empty() || film[t].empty()) continue;
    const HeadPose a = film[t - 1][0].pose.value();
    const HeadPose b = film[t][0].pose.value();
    spike = std::max({spike, std::abs(a.yaw - b.yaw), std::abs(a.pitch - b.pitch)});
  }
  expect_at_most("david, turning to profile: largest step of yaw or pitch", spike, 15, " degrees");
}

TEST_F(Clip, AMirrorNegatesYawAndRoll) {
  io::ImageBuffer mirror;
  const Film film = track("webcam_frontal.avi");
  const Film mirrored = track("webcam_frontal.avi", {}, [&](const ImageView& image) {
    mirror.reshape(image.width, image.height, image.format);
    // Reversing a row's bytes also swaps red and blue, which moves no face.
    for (int y = 0; y < image.height; ++y) {
      std::reverse_copy(image.row(y), image.row(y) + mirror.stride(), mirror.row(y));
    }
    return mirror.view();
  });
  double error = 0;
  int count = 0;
  for (std::size_t t = 0; t < film.size(); ++t) {
    if (film[t].empty() || mirrored[t].empty()) continue;
    const HeadPose a = film[t][0].pose.value();
    const HeadPose b = mirrored[t][0].pose.value();
    error +=
        std::max({std::abs(a.yaw + b.yaw), std::abs(a.pitch - b.pitch), std::abs(a.roll + b.roll)});
    ++count;
  }
  expect_at_most("webcam_frontal, mirrored: mean disagreement of the worst angle", error / count, 3,
                 " degrees");
}

}  // namespace
}  // namespace freckle
