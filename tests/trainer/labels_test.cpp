#include "trainer/data/labels.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/errors.h"
#include "tests/trainer/toy_faces.h"

namespace freckle::train {
namespace {

using testing::HasSubstr;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Shape first_shape() { return toy_face("", {0.25F, 0.5F}).keypoints; }

// Its rows start "66.25,38.5," and "66,38,".
std::string clean_csv() {
  return keypoint_header() + "file\n" + keypoint_cells(first_shape()) + "a\n" +
         keypoint_cells(kToyShape) + "b\n";
}

std::string with_separator(const std::string& separator) {
  return replaced(clean_csv(), ",", separator);
}

std::string quoted_cells(const std::string& csv, const std::string& separator) {
  std::string text = "\"" + replaced(replaced(csv, separator, "\",\""), "\n", "\"\n\"");
  text.pop_back();
  return text;
}

std::string csv_error(const std::string& text) {
  return error_of([&] { parse_csv_labels(text, "in.csv"); });
}

TEST(CsvLabels, AreTheSameHoweverASpreadsheetSavedThem) {
  const std::string clean = clean_csv();
  const std::string decimal_commas = replaced(with_separator(";"), ".", ",");
  const std::vector<std::string> variants = {
      clean,
      "\xEF\xBB\xBF" + clean,
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      clean.substr(0, clean.size() - 1),
      with_separator("\t"),
      with_separator(";"),
      with_separator(" , "),
      decimal_commas,
      quoted_cells(clean, ","),
      quoted_cells(decimal_commas, ";"),
      "Faces, 5\" prints\n\nsep=,\n" + clean,
      replaced(clean, "\n", "\n\n,,,\n"),
      replaced(clean, "\n", ",\n"),
      replaced(clean, "\n", ",note\n"),
      replaced(replaced(replaced(clean, "_x", " X"), "file", "File"), "nose_tip", "Nose-Tip"),
      "file," + keypoint_header() + "\na," + keypoint_cells(first_shape()) + "\nb," +
          keypoint_cells(kToyShape)};
  for (const std::string& text : variants) {
    SCOPED_TRACE(text);
    const std::vector<Label> labels = parse_csv_labels(text, "in.csv");
    ASSERT_EQ(labels.size(), 2);
    EXPECT_EQ(labels[0].image_file, "a");
    EXPECT_EQ(labels[0].keypoints, first_shape());
    EXPECT_EQ(labels[1].image_file, "b");
    EXPECT_EQ(labels[1].keypoints, kToyShape);
  }
}

TEST(CsvLabels, FollowTheHeaderAndNotTheOrder) {
  const std::string text = replaced(clean_csv(), "left_eye_center_x,left_eye_center_y",
                                    "left_eye_center_y,left_eye_center_x");
  EXPECT_EQ(parse_csv_labels(text, "")[1].keypoints[kLeftEyeCenter], (Point{38, 66}));
}

TEST(CsvLabels, MayBeMissing) {
  for (const std::string cells : {",", "NA,NA", "NaN, "}) {
    const Shape shape = parse_csv_labels(replaced(clean_csv(), "66,38", cells), "")[1].keypoints;
    EXPECT_FALSE(is_labelled(shape[kLeftEyeCenter]));
    EXPECT_EQ(shape[kRightEyeCenter], kToyShape[kRightEyeCenter]);
  }
}

TEST(CsvLabels, ThatAreBadNameTheLineAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"66,38", "66px,38", "in.csv, line 3: left_eye_center_x is \"66px\""},
      {"66,38", "inf,38", "line 3: left_eye_center_x is \"inf\""},
      {"66,38", "66,", "line 3: only one of left_eye_center_x and left_eye_center_y"},
      {"66,38", "-1,-1", "line 3: left_eye_center_x and left_eye_center_y are both -1"},
      {"66,38", "66,5,38", "line 3: the row has 32 cells where the header has 31; a cell"},
      {"66,38", "66", "line 3: the row has 30 cells"},
      {"66,38", "\"66,38", "line 3: a quote is misplaced"},
      {"66,38", "\"1,024\",38", "line 3: \"1,024\" and, on line 2, \"66.25\" have different"},
      {",b", ",", "line 3: the file cell is empty"},
      {"left_eye_center_y", "left_eye_centre_y", "line 1: the header has no column named left_eye"},
      {"file", "name", "line 1: the header has no column named file"},
      {"file", "file,FILE", "line 1: 2 columns are named file"},
      {"nose_tip_x", "1", "in.csv: found no header"},
      {"e", std::string("e\0", 2), "in.csv: it is UTF-16"}};
  for (const auto& [from, to, message] : cases) {
    EXPECT_THAT(csv_error(replaced(clean_csv(), from, to)), HasSubstr(message));
  }
}

TEST(CsvLabels, CountLinesThroughTitlesBlankRowsAndQuotedBreaks) {
  const std::string text =
      "Title\n\n" + replaced(replaced(clean_csv(), ",a\n", ",\"a\nb\"\n\n"), "66,38", "x,38");
  EXPECT_THAT(csv_error(replaced(text, "\n", "\r\n")), HasSubstr("line 7:"));
}

TEST(CsvLabels, RefuseAMarkThatCouldSeparateThousands) {
  const std::string whole =
      replaced(keypoint_header() + "file\n" + keypoint_cells(kToyShape) + "a", ",", ";");
  EXPECT_THAT(csv_error(replaced(whole, "66", "1.024")), HasSubstr("decimals or thousands"));
  EXPECT_THAT(csv_error(replaced(whole, "66", "1,024")), HasSubstr("decimals or thousands"));
  const std::string settled = replaced(replaced(whole, "66", "1,024"), "83", "83,5");
  EXPECT_EQ(parse_csv_labels(settled, "")[0].keypoints[kLeftEyeCenter].x, 1.024F);
}

std::vector<Label> added(const std::string& text, const ColumnNames& names = {}) {
  return parse_added_labels(text, "more.csv", names);
}

TEST(CsvLabels, HoldPupilsGazeAndBlendshapes) {
  const Label label =
      added("file,left_pupil_x,left_pupil_y,gaze_yaw,jawOpen,eyeBlinkLeft\na,3,4,90,0.25,").at(0);
  EXPECT_EQ(label.pupils.left, (Point{3, 4}));
  EXPECT_FALSE(is_labelled(label.pupils.right));
  EXPECT_FLOAT_EQ(label.values[kGazeYaw], std::numbers::pi_v<float> / 2);
  EXPECT_EQ(label.values[kJawOpen], 0.25F);
  EXPECT_TRUE(std::isnan(label.values[kEyeBlinkLeft]));
  EXPECT_THAT(error_of([] { added("file,jawOpen\na,25"); }), HasSubstr("not from 0 to 1"));
  EXPECT_THAT(error_of([] { added("file,note\na,25"); }), HasSubstr("no column holds a label"));
}

TEST(CsvLabels, GiveThePoseAlongTheLineOfSight) {
  const std::string header = "file,pose_yaw,pose_pitch,pose_roll,pose_x,pose_y,pose_z\n";
  EXPECT_NEAR(added(header + "a,30,0,0,,,")[0].axes.value().right.z, 0.5, 1e-5);
  // 45 degrees to the image's right, and turned to face the camera.
  EXPECT_NEAR(added(header + "a,-45,0,0,50,0,50")[0].axes.value().back.z, 1, 1e-5);
}

TEST(CsvLabels, LetACorrectedOrErasedKeypointOverruleItsLandmark) {
  const std::string text =
      replaced(replaced(replaced(clean_csv(), "file", "landmark_30_x,landmark_30_y,file"), ",a\n",
                        ",1,2,a\n"),
               ",b\n", ",1,2,b\n");
  LabelledFace corrected;
  LabelledFace erased;
  parse_csv_labels(text, "")[1].apply_to(corrected);
  parse_csv_labels(replaced(text, "48,57", ","), "")[1].apply_to(erased);
  EXPECT_EQ(corrected.landmarks.at(30), kToyShape[kNoseTip]);
  EXPECT_FALSE(is_labelled(erased.keypoints[kNoseTip]));
  EXPECT_FALSE(is_labelled(erased.landmarks.at(30)));
}

TEST(KaggleLabels, HoldTheirImages) {
  const FaceSet faces = toy_faces(2);
  const std::vector<Label> labels = parse_csv_labels(kaggle_csv(faces), "");
  ASSERT_EQ(labels.size(), 2);
  EXPECT_EQ(labels[1].image.pixels, faces[1].image->pixels);
  EXPECT_EQ(labels[1].keypoints, faces[1].keypoints);
}

TEST(KaggleLabels, RefuseAnImageThatIsCutShortOrNotGrey) {
  const std::string text = kaggle_csv(toy_faces(1));
  EXPECT_THAT(csv_error(text.substr(0, text.size() - 4)), HasSubstr("line 2: Image holds 9215"));
  EXPECT_THAT(csv_error(replaced(text, " 40\n", " 256\n")), HasSubstr("\"256\", not a grey value"));
}

// Point i is at (i, 2i), counted from 0.
std::string pts_rows(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("{} {}\n", i + 1, 2 * i + 1);
  return text;
}

void expect_ibug_ramp(const Label& label) {
  ASSERT_EQ(label.landmarks.size(), kLandmarkCount);
  EXPECT_EQ(label.landmarks[67], (Point{67, 134}));
  EXPECT_EQ(label.keypoints[kNoseTip], (Point{30, 60}));
  EXPECT_FLOAT_EQ(label.keypoints[kLeftEyeCenter].x, 44.5F);
}

TEST(PtsLabels, CountFromOneWithOrWithoutAHeader) {
  const std::string full = "version: 1\nn_points:  68\n{\n" + pts_rows(68) + "}";
  expect_ibug_ramp(parse_pts_labels(full, ""));
  expect_ibug_ramp(parse_pts_labels(pts_rows(68), ""));
  expect_ibug_ramp(parse_pts_labels("\xEF\xBB\xBF" + replaced(full, "\n", " \r\n\r\n"), ""));
  EXPECT_EQ(parse_pts_labels(pts_rows(15), "").keypoints[kNoseTip], (Point{10, 20}));
}

TEST(PtsLabels, ThatAreBadSayWhy) {
  const std::vector<std::array<std::string, 2>> cases = {
      {pts_rows(67), "a.pts: it has 67 points"},
      {"n_points: 68\n" + pts_rows(15), "15 points where its header says 68"},
      {"{\n" + pts_rows(68), "before its closing brace"},
      {"1 2\n1,5 2,5\n", "a.pts, line 2: expected two numbers"},
      {"1 2 3\n", "line 1: expected two numbers"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { parse_pts_labels(bad[0], "a.pts"); }), HasSubstr(bad[1]));
  }
}

std::string xml_parts(int count) {
  std::string text;
  for (int i = count - 1; i >= 0; --i) {
    text += fmt::format("<part name='{:02}' x='{}' y='{}'/>\n", i, i, 2 * i);
  }
  return text;
}

std::string xml_of(const std::string& boxes) {
  return "<dataset><images>\n<image file='a&amp;b.jpg'>\n" + boxes + "</image></images></dataset>";
}

std::string box_of(const std::string& parts) { return "<box>\n" + parts + "</box>\n"; }

TEST(XmlLabels, GiveEachBoxWithPartsThatIsNotIgnored) {
  const std::vector<Label> labels =
      parse_xml_labels(xml_of(box_of(xml_parts(68)) + "<box/><box ignore='1'>" + xml_parts(68) +
                              "</box>" + box_of(xml_parts(31))),
                       "");
  ASSERT_EQ(labels.size(), 2);
  EXPECT_EQ(labels[0].image_file, "a&b.jpg");
  expect_ibug_ramp(labels[0]);
  EXPECT_FALSE(is_labelled(labels[1].landmarks.at(31)));
  EXPECT_EQ(labels[1].keypoints[kNoseTip], (Point{30, 60}));
  EXPECT_FALSE(is_labelled(labels[1].keypoints[kLeftEyeCenter]));
}

TEST(XmlLabels, TakeTheKeypointsByNumberOrName) {
  EXPECT_EQ(parse_xml_labels(xml_of(box_of(xml_parts(15))), "")[0].keypoints[kNoseTip],
            (Point{10, 20}));
  const std::string named = xml_of(box_of("<part name='Nose Tip' x='3.5' y='4'/>"));
  EXPECT_EQ(parse_xml_labels(named, "")[0].keypoints[kNoseTip], (Point{3.5F, 4}));
}

// Each part's x is its number.
Label with_parts(const std::vector<int>& numbers) {
  std::string parts;
  for (const int i : numbers) parts += fmt::format("<part name='{0}' x='{0}' y='1'/>", i);
  return parse_xml_labels(xml_of(box_of(parts)), "").at(0);
}

Label with_parts_from(int first, int last) {
  std::vector<int> numbers;
  for (int i = first; i <= last; ++i) numbers.push_back(i);
  return with_parts(numbers);
}

TEST(XmlLabels, TakeSomeOfTheLandmarksCountedFromZeroOrOne) {
  for (const int origin : {0, 1}) {
    SCOPED_TRACE(origin);
    for (const auto& [first, last] : {std::pair{0, 67}, {17, 67}, {36, 47}, {0, 59}}) {
      EXPECT_EQ(with_parts_from(first + origin, last + origin).keypoints[kLeftEyeOuterCorner].x,
                45 + origin);
    }
    EXPECT_EQ(with_parts({30 + origin, 36 + origin, 45 + origin}).keypoints[kNoseTip].x,
              30 + origin);
    EXPECT_EQ(with_parts_from(origin, 14 + origin).keypoints[kNoseTip].x, 10 + origin);
  }
  EXPECT_THAT(error_of([] { with_parts_from(37, 42); }), HasSubstr("name them"));
}

TEST(XmlLabels, ThatAreBadSayWhereAndWhy) {
  const std::vector<std::array<std::string, 2>> cases = {
      {xml_parts(5), "a.xml: its parts are numbered from 0 to 4"},
      {xml_parts(21), "numbered from 0 to 20, which does not tell"},
      {xml_parts(69), "numbered from 0 to 68"},
      {xml_parts(15) + xml_parts(1), "line 19: the <box> already has a part"},
      {xml_parts(15) + "<part name='chin'/>", "line 19: the part's name is \"chin\""},
      {xml_parts(2) + "<part name='nose_tip' x='1' y='2'/>",
       "some parts are numbered and some named"},
      {"<part name='nose_tip' x='1,5' y='2'/>", "line 4: x is \"1,5\""},
      {"<part", "line 4: bad XML"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { parse_xml_labels(xml_of(box_of(bad[0])), "a.xml"); }),
                HasSubstr(bad[1]));
  }
}

std::string coco() {
  return R"({"licenses":[],"categories":[{"id":4,"name":"hat","keypoints":[]},
      {"id":1,"name":"face","keypoints":["landmark_8","nose_tip","left_pupil"],"skeleton":[[1,2]]}],
    "images":[{"id":7,"width":96,"height":80,"file_name":"a.jpg"},{"id":8,"file_name":"b.jpg"}],
    "annotations":[{"id":1,"image_id":8,"category_id":4,"bbox":[1,2,3,4]},
      {"id":2,"image_id":7,"category_id":1,"keypoints":[1.5,2.5,1, 3.5,4.5,2, 5.5,6.5,0]}]})";
}

TEST(CocoLabels, CountFromAPixelsCornerAndKeepHiddenPointsButNotAbsentOnes) {
  const std::vector<Label> labels = parse_labels("\xEF\xBB\xBF" + coco(), "a.json");
  ASSERT_EQ(labels.size(), 1);
  EXPECT_EQ(labels[0].image_file, "a.jpg");
  EXPECT_EQ(labels[0].landmarks.at(8), (Point{1, 2}));
  EXPECT_EQ(labels[0].keypoints[kNoseTip], (Point{3, 4}));
  EXPECT_FALSE(is_labelled(labels[0].pupils.left));
}

TEST(CocoLabels, ThatAreBadSayWhy) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"nose_tip", "left_knee", "the part's name is \"left_knee\""},
      {", 5.5,6.5,0", "", "6 numbers for the 3 keypoints"},
      {"\"image_id\":7", "\"image_id\":9", "no image has the id 9"},
      {"\"keypoints\":[1.5", "\"other\":[1.5", "without keypoints"},
      {"3.5", "\"3.5\"", "must be number"},
      {"]}]}", "]}", "bad COCO JSON: parse error at line 5"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { parse_labels(replaced(coco(), bad[0], bad[1]), "a.json"); }),
                HasSubstr(bad[2]));
  }
}

TEST(Labels, InAnotherFormatAreNamedAndNotParsedAsCsv) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.xlsx", "PK", "an Excel workbook"},    {"a.xml", "<annotations/>", "CVAT's own XML"},
      {"a.xml", "<annotation/>", "Pascal VOC"}, {"a.json", R"({"shapes":[]})", "LabelMe"},
      {"a.json", "[]", "Label Studio"},         {"a.out", "{\"a\":1}\n{\"a\":2}\n", "JSON Lines"},
      {"a.txt", "0 0.5 0.5 0.2 0.2\n", "YOLO"}, {"a.jpg", "", "an image"}};
  for (const auto& other : cases) {
    EXPECT_THAT(error_of([&] { parse_labels(other[1], other[0]); }), HasSubstr(other[2]));
  }
}

TEST(IbugPoints, MirrorAsTheKeypointsDo) {
  std::vector<Point> points;
  std::vector<Point> mirrored;
  for (int i = 0; i < kLandmarkCount; ++i) {
    const int twin = kMirroredLandmark[i];
    EXPECT_EQ(kMirroredLandmark[twin], i);
    points.push_back({static_cast<float>(i), 0});
    mirrored.push_back({static_cast<float>(twin), 0});
  }
  for (int k = 0; k < kKeypointCount; ++k) {
    EXPECT_EQ(keypoints_from_landmarks(mirrored)[k],
              keypoints_from_landmarks(points)[kMirroredKeypoint[k]]);
  }
}

}  // namespace
}  // namespace freckle::train
