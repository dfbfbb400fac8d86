// Files, datagrams and the overlay, on made-up faces.
#include <gmock/gmock.h>
#include <lo/lo.h>

#include <cstring>
#include <map>

#include "app/bench/timings.h"
#include "app/commands/output_files.h"
#include "app/outputs/json_lines.h"
#include "app/outputs/opentrack.h"
#include "app/outputs/osc.h"
#include "app/outputs/overlay.h"
#include "app/outputs/text.h"
#include "tests/app/loopback.h"
#include "tests/app/made_up.h"
#include "tests/app/program.h"
#include "tests/support/errors.h"

namespace freckle::app {
namespace {

using nlohmann::json;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using ::testing::StartsWith;

std::string number(double value) {
  std::string text;
  append_number<3>(text, value);
  return text;
}

TEST(Text, RoundsNumbersAndDropsTrailingZeros) {
  EXPECT_EQ(number(0), "0.0");
  EXPECT_EQ(number(331.2), "331.2");
  EXPECT_EQ(number(1.0046), "1.005");
  EXPECT_EQ(number(9.9996), "10.0");
  EXPECT_EQ(number(-0.25), "-0.25");
  EXPECT_EQ(number(-0.0004), "0.0");
  EXPECT_EQ(number(-9e14), "-900000000000000.0");
  for (const double bad : {double{NAN}, double{-INFINITY}, 1e300}) EXPECT_EQ(number(bad), "null");
}

TEST(Text, KeepsFileNamesAsTextInASpreadsheet) {
  EXPECT_EQ(csv_file_name("a, \"b\"\né.jpg"), "\"a, \"\"b\"\"\né.jpg\"");
  EXPECT_EQ(csv_file_name("=1+1.jpg"), "\"./=1+1.jpg\"");
  EXPECT_EQ(csv_file_name("-a.jpg"), "\"./-a.jpg\"");
  EXPECT_EQ(csv_file_name("caf\xe9.jpg"), "\"caf\uFFFD.jpg\"");
}

std::string line_of(const Result& result) {
  std::string line = "left over";
  format_json_line(result, line);
  return line;
}

TEST(JsonLines, HoldEveryFieldOfEveryFace) {
  const std::vector faces = {full_face(3), full_face(5, {200, 100})};
  const json line = json_lines(line_of(result_with(faces))).at(0);
  EXPECT_EQ(line["frame"], 7);
  EXPECT_EQ(line["time"], 0.25);
  ASSERT_EQ(line["faces"].size(), 2);
  const json& face = line["faces"][1];
  EXPECT_EQ(face["id"], 5);
  EXPECT_EQ(face["score"], 0.875);
  EXPECT_EQ(face["pose"], R"({"yaw":10,"pitch":-20,"roll":5,"x":1,"y":-2,"z":60})"_json);
  for (int k = 0; k < kKeypointCount; ++k) {
    const std::string name(kKeypointNames[k]);
    EXPECT_NEAR(face["keypoints"][name][0], faces[1].keypoints[k].x, 5e-4);
    EXPECT_NEAR(face["keypoints"][name][1], faces[1].keypoints[k].y, 5e-4);
    EXPECT_EQ(face["expected_error"][name], 1.5);
  }
}

TEST(JsonLines, LeaveOutWhatTheModelLacks) {
  const std::vector faces = {bare_face()};
  const json face = json::parse(line_of(result_with(faces)))["faces"][0];
  EXPECT_EQ(face.size(), 2);
  EXPECT_EQ(face["keypoints"].size(), kKeypointCount);
  EXPECT_EQ(line_of(result_with({})), "{\"frame\":7,\"time\":0.25,\"faces\":[]}\n");
}

TEST(JsonLines, KeepAnyFileNameAsText) {
  const auto lines = json_lines(line_of({.file = "\"},\n\\\xff é.jpg"}));
  EXPECT_THAT(lines, ElementsAre(json{{"file", "\"},\n\\\uFFFD é.jpg"}, {"faces", json::array()}}));
}

std::vector<std::string> csv_rows(CsvColumns columns, const std::vector<Face>& faces) {
  const ScratchFolder folder;
  const auto csv = open_file(folder / "faces.CSV", columns);
  csv->write(result_with(faces));
  csv->write(result_with({}));
  auto rows = split(folder.read("faces.CSV"), '\n');
  for (const std::string& row : rows) {
    EXPECT_EQ(std::ranges::count(row, ','), std::ranges::count(rows[0], ',')) << row;
  }
  return rows;
}

TEST(Csv, HasARowForEachFaceAndOneForAnEmptyFrame) {
  Face without_pose = full_face(2);
  without_pose.pose.reset();
  const auto rows = csv_rows({}, {full_face(), without_pose});
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[0], StartsWith("frame,time,id,score,left_eye_center_x,left_eye_center_y,"));
  EXPECT_THAT(rows[0], EndsWith("lip_error,pose_yaw,pose_pitch,pose_roll,pose_x,pose_y,pose_z"));
  EXPECT_THAT(rows[1], StartsWith("7,0.25,1,0.875,131.2,104.0,"));
  EXPECT_THAT(rows[1], EndsWith(",1.5,10.0,-20.0,5.0,1.0,-2.0,60.0"));
  EXPECT_THAT(rows[2], EndsWith(",1.5,,,,,,"));
  EXPECT_THAT(rows[3], StartsWith("7,0.25,,,"));
}

TEST(Csv, LeavesOutWhatTheModelLacks) {
  const auto rows = csv_rows({false, false, false, false}, {bare_face()});
  EXPECT_EQ(split(rows.at(0), ',').size(), 3 + 2 * kKeypointCount);
  EXPECT_THAT(rows.at(1), StartsWith("7,0.25,1,131.2,"));
}

TEST(Files, NoOutputMayBeAnInputUnderAnyName) {
  const ScratchFolder folder;
  const std::string input = folder.write("in.csv", "data");
  std::filesystem::create_symlink(input, folder / "soft.csv");
  std::filesystem::create_hard_link(input, folder / "hard.csv");
  for (const char* name : {"in.csv", "./in.csv", "soft.csv", "hard.csv"}) {
    EXPECT_THAT(error_of([&] {
                  check_files({folder / name}, {"", input});
                }),
                HasSubstr("would overwrite the input"));
  }
  EXPECT_NO_THROW(check_files({folder / "new.csv", folder / "new.jsonl"}, {"", input}));
}

TEST(Files, RefusesTwinsUnknownKindsAndMissingFolders) {
  const auto error_for = [](const std::vector<std::string>& outputs) {
    return error_of([&] { check_files(outputs, {}); });
  };
  EXPECT_THAT(error_for({"new.csv", "./new.csv"}), HasSubstr("are one file"));
  EXPECT_THAT(error_for({"-", "-"}), HasSubstr("are one file"));
  EXPECT_THAT(error_for({"faces.xlsx"}), HasSubstr("end its name in .jsonl, .csv"));
  EXPECT_THAT(error_for({"no/such/faces.csv"}), HasSubstr("its folder does not exist"));
}

TEST(Address, ReadsEveryUsualForm) {
  const std::map<std::string, std::string> forms = {
      {"", "127.0.0.1:1"}, {"80", "127.0.0.1:80"}, {":80", "127.0.0.1:80"},
      {"pi", "pi:1"},      {"pi:80", "pi:80"},     {"0.0.0.0", "0.0.0.0:1"},
      {"::1", "[::1]:1"},  {"[::1]", "[::1]:1"},   {"[::1]:80", "[::1]:80"}};
  for (const auto& [text, meaning] : forms) EXPECT_EQ(parse_address(text, 1).text(), meaning);
  for (const char* bad : {"65536", "pi:-1", "pi:80x", "udp://pi:80", "[::1"}) {
    EXPECT_THAT(error_of([&] { parse_address(bad, 1); }), HasSubstr("is not an address")) << bad;
  }
}

// Each message's arguments, by its address.
std::map<std::string, std::vector<double>> read_bundle(std::string bytes) {
  EXPECT_THAT(bytes, StartsWith("#bundle"));
  std::map<std::string, std::vector<double>> messages;
  for (std::size_t at = 16; at < bytes.size();) {
    const std::size_t size = 256 * std::uint8_t(bytes[at + 2]) + std::uint8_t(bytes[at + 3]);
    char* const start = &bytes[at + 4];
    lo_message message = lo_message_deserialise(start, size, nullptr);
    for (int i = 0; i < lo_message_get_argc(message); ++i) {
      const auto type = static_cast<lo_type>(lo_message_get_types(message)[i]);
      messages[start].push_back(lo_hires_val(type, lo_message_get_argv(message)[i]));
    }
    lo_message_free(message);
    at += 4 + size;
  }
  return messages;
}

TEST(Osc, SendsOneBundleAFrame) {
  UdpReceiver receiver;
  const auto osc = open_osc("localhost:" + receiver.port());
  const std::vector faces = {full_face(4), bare_face(9)};
  osc->write(result_with(faces));
  osc->write(result_with({}));

  auto messages = read_bundle(receiver.next());
  EXPECT_EQ(messages.size(), 1 + 5 + 2);
  EXPECT_THAT(messages["/freckle/frame"], ElementsAre(7, 0.25, 320, 240, 2));
  EXPECT_THAT(messages["/freckle/face/0/score"], ElementsAre(0.875));
  EXPECT_THAT(messages["/freckle/face/0/pose"], ElementsAre(10, -20, 5, 1, -2, 60));
  EXPECT_EQ(messages["/freckle/face/0/expected_error"], std::vector(kKeypointCount, 1.5));
  EXPECT_THAT(messages["/freckle/face/1/id"], ElementsAre(9));
  EXPECT_EQ(messages["/freckle/face/1/keypoints"].at(29), faces[1].keypoints[14].y);
  EXPECT_THAT(read_bundle(receiver.next())["/freckle/frame"], ElementsAre(7, 0.25, 320, 240, 0));
  EXPECT_EQ(receiver.next(), "");
}

class OpenTrack : public ::testing::Test {
 protected:
  // The packet's values; none if nothing was sent.
  std::vector<double> send(const std::map<int, HeadPose>& poses) {
    std::vector<Face> faces;
    faces.reserve(poses.size());
    for (const auto& [id, pose] : poses) faces.push_back({.id = id, .pose = pose});
    output_->write(result_with(faces));
    const std::string packet = receiver_.next();
    std::vector<double> values(packet.size() / sizeof(double));
    if (!packet.empty()) std::memcpy(values.data(), packet.data(), packet.size());
    return values;
  }

 private:
  UdpReceiver receiver_;
  std::unique_ptr<Output> output_ = open_opentrack(receiver_.port());
};

TEST_F(OpenTrack, GetsItsOwnOrderAndSigns) {
  const auto is = [](const std::vector<double>& values) {
    return Pointwise(DoubleNear(1e-3), values);
  };
  EXPECT_THAT(send({{1, {.x = 1, .y = 2, .z = 60}}}), is({1, -2, 60, 0, 0, 0}));
  EXPECT_THAT(send({{1, {.yaw = 30, .pitch = 20}}}), is({0, 0, 0, -30, 20, 0}));
  EXPECT_THAT(send({{1, {.roll = 25}}}), is({0, 0, 0, 0, 0, 25}));
}

TEST_F(OpenTrack, StaysWithOnePlayerAndIsSilentWithout) {
  EXPECT_EQ(send({{1, {.z = 200}}, {2, {.z = 60}}}).at(2), 60);
  EXPECT_EQ(send({{1, {.z = 40}}, {2, {.z = 61}}}).at(2), 61);
  EXPECT_THAT(send({}), ElementsAre());
  EXPECT_EQ(send({{1, {.z = 40}}}).at(2), 40);
}

// The uppermost dot at `place`.
Colour colour_at(const Overlay& overlay, Point place) {
  Colour colour{.opacity = 0};
  for (const Dot& dot : overlay.dots) colour = dot.centre == place ? dot.colour : colour;
  return colour;
}

TEST(Overlay, TheSubjectsLeftIsGreenAndRightIsRedEvenInTheMirror) {
  const std::vector faces = {full_face()};
  for (const bool mirrored : {false, true}) {
    const Overlay overlay = overlay_of(result_with(faces), mirrored);
    const auto colour_of = [&](Keypoint keypoint) {
      const Point point = faces[0].keypoints[keypoint];
      return colour_at(overlay, {mirrored ? 319 - point.x : point.x, point.y});
    };
    EXPECT_GT(colour_of(kMouthLeftCorner).green, 2 * colour_of(kMouthLeftCorner).red);
    EXPECT_GT(colour_of(kRightEyeCenter).red, 2 * colour_of(kRightEyeCenter).green);
  }
}

TEST(Overlay, AnUncertainPointIsFainter) {
  std::vector faces = {full_face()};
  (*faces[0].expected_error)[kNoseTip] = 10;
  const Overlay overlay = overlay_of(result_with(faces), false);
  EXPECT_EQ(colour_at(overlay, faces[0].keypoints[kLeftEyeCenter]).opacity, 1);
  EXPECT_NEAR(colour_at(overlay, faces[0].keypoints[kNoseTip]).opacity, 0.25, 0.15);
}

TEST(Overlay, ThePoseAxisPointsWhereTheFaceDoes) {
  const std::vector faces = {full_face()};  // It looks to the image's right, and down.
  for (const bool mirrored : {false, true}) {
    const auto axis = overlay_of(result_with(faces), mirrored).strokes.back().points;
    EXPECT_EQ(axis[1].x < axis[0].x, mirrored);
    EXPECT_GT(axis[1].y, axis[0].y);
  }
}

TEST(Overlay, TheGraphForgetsOldFrames) {
  LatencyGraph graph;
  graph.record({.track_seconds = 0.0025});
  const auto peak_after = [&](int frames) {
    for (int i = 0; i < frames; ++i) graph.record(result_with({}));
    Overlay overlay;
    graph.add_to(overlay, result_with({}));
    return overlay.labels.at(1).text;
  };
  EXPECT_EQ(peak_after(10), "peak 2.5 ms");
  EXPECT_EQ(peak_after(1000), "peak 40 us");
}

TEST(Timings, PercentilesAreTimesThatWereMeasured) {
  Timings timings;
  for (int i = 200; i > 0; --i) timings.add_step("crop", i * 1e-6);
  ASSERT_EQ(timings.steps.size(), 1);
  EXPECT_DOUBLE_EQ(timings.steps[0].percentile(0.5), 100);
  EXPECT_DOUBLE_EQ(timings.steps[0].percentile(0.99), 198);
  EXPECT_DOUBLE_EQ(timings.steps[0].percentile(1), 200);
}

}  // namespace
}  // namespace freckle::app
