#include "trainer/data/face_set.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <zip.h>

#include <csignal>
#include <set>

#include "io/os/atomic_file.h"
#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"
#include "tests/trainer/toy_faces.h"
#include "trainer/data/stable_hash.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> names_of(const FaceSet& faces) {
  std::vector<std::string> names;
  for (const LabelledFace& face : faces) names.push_back(face.name);
  return names;
}

class ReadFaces : public testing::Test {
 protected:
  void write_image(const std::string& name) const {
    folder.write(name, pgm_of(face.image->view()));
  }

  void write_pts(const std::string& name) const {
    std::string text;
    for (const Point p : kToyShape) text += fmt::format("{} {}\n", p.x + 1, p.y + 1);
    folder.write(name, text);
  }

  [[nodiscard]] fs::path write_zip(const std::vector<std::string>& names,
                                   const std::string& text) const {
    fs::path file = folder / "training.zip";
    zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const std::string& name : names) {
      zip_source_t* source = zip_source_buffer(archive, text.data(), text.size(), 0);
      zip_set_file_compression(archive, zip_file_add(archive, name.c_str(), source, 0),
                               ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    return file;
  }

  static std::string read_error(const fs::path& path) {
    return error_of([&] { read_faces(path); });
  }

  [[nodiscard]] std::string error_for(Point (*change)(Point)) const {
    LabelledFace changed = face;
    for (Point& point : changed.keypoints) point = change(point);
    return read_error(folder.write("in.csv", kaggle_csv({changed})));
  }

  ScratchFolder folder;
  LabelledFace face = toy_face("");
};

TEST_F(ReadFaces, FindsImagesBesideTheCsvAndReadsEachOnce) {
  write_image("set/my images/zoë.pgm");
  const std::string cells = keypoint_cells(kToyShape);
  const FaceSet faces = read_faces(folder.write("set/in.csv", keypoint_header() + "file\n" + cells +
                                                                  "my images/zoë.pgm\n" + cells +
                                                                  ".\\my images\\zoë.pgm"));
  ASSERT_THAT(names_of(faces), ElementsAre("my images/zoë.pgm", "my images/zoë.pgm (face 2)"));
  EXPECT_EQ(faces[0].image->pixels, face.image->pixels);
  EXPECT_EQ(faces[0].image, faces[1].image);
  EXPECT_EQ(faces[0].photograph, faces[1].photograph);
}

TEST_F(ReadFaces, NamesTheRowOfAMissingImage) {
  const std::string text = keypoint_header() + "file\n" + keypoint_cells(kToyShape) + "gone.jpg";
  EXPECT_THAT(read_error(folder.write("in.csv", text)),
              AllOf(HasSubstr("in.csv, line 2"), HasSubstr("gone.jpg")));
}

TEST_F(ReadFaces, SaysWhyThereIsNothingToRead) {
  EXPECT_THAT(read_error(folder / "gone.csv"), HasSubstr("gone.csv: cannot read it"));
  EXPECT_THAT(read_error(folder.path()), HasSubstr("no .pts files"));
  EXPECT_THAT(read_error(folder.write("in.csv", kaggle_csv({}))), HasSubstr("lists no faces"));
  EXPECT_THAT(error_of([&] { read_images(folder.path()); }), HasSubstr("no images"));
}

TEST_F(ReadFaces, RefusesAHugeFileBeforeReadingIt) {
  const fs::path file = folder.write("in.csv", "");
  fs::resize_file(file, std::uint64_t{5} << 30);
  EXPECT_THAT(read_error(file), HasSubstr("limit of 4 GiB"));
}

TEST_F(ReadFaces, RefusesLabelsInAnotherConvention) {
  EXPECT_THAT(error_for([](Point p) { return 10 * p; }), HasSubstr("far outside its 96x96 image"));
  EXPECT_THAT(error_for([](Point p) {
                return p + Point{90, 0};
              }),
              HasSubstr("every point is outside"));
  EXPECT_THAT(error_for([](Point p) { return 0.01F * p; }), HasSubstr("give them in pixels"));
  EXPECT_THAT(error_for([](Point p) {
                return Point{95 - p.x, p.y};
              }),
              HasSubstr("left and right swapped"));
  EXPECT_EQ(error_for([](Point p) { return p + Point{48, 0}; }), "nothing was thrown");
}

TEST_F(ReadFaces, ReadsKagglesZipAndKnowsRepeatedImages) {
  LabelledFace partial = face;
  partial.keypoints[kNoseTip] = kUnlabelled;
  const FaceSet faces = read_faces(write_zip({"training.csv", "__MACOSX/._training.csv"},
                                             kaggle_csv({face, partial, toy_face("", {1, 0})})));
  ASSERT_EQ(faces.size(), 3);
  EXPECT_TRUE(is_fully_labelled(faces[0]));
  EXPECT_FALSE(is_fully_labelled(faces[1]));
  EXPECT_EQ(faces[0].photograph, faces[1].photograph);
  EXPECT_NE(faces[0].photograph, faces[2].photograph);
}

TEST_F(ReadFaces, RefusesAZipThatIsAmbiguousOrDamaged) {
  const std::string text = kaggle_csv({face});
  EXPECT_THAT(read_error(write_zip({"a.csv", "b.csv"}, text)), HasSubstr("holds 2 CSV files"));
  std::string bytes = folder.read(write_zip({"a.csv"}, text));
  EXPECT_THAT(read_error(folder.write("cut.zip", bytes.substr(0, 999))),
              HasSubstr("not a whole zip"));
  bytes[bytes.find(" 40 ") + 1] = '5';
  EXPECT_THAT(read_error(folder.write("bad.zip", bytes)), HasSubstr("corrupt"));
}

TEST_F(ReadFaces, PairsPtsFilesWithImagesAndGroupsThemByPhotograph) {
  for (const std::string name : {"afw_71_1", "afw_71_2", "lfpw_0001", "lfpw_0002"}) {
    write_image(name + ".PGM");
    write_pts(name + ".pts");
  }
  write_image("unlabelled.pgm");
  folder.write("._afw_71_1.pts", "junk from macOS");
  const FaceSet faces = read_faces(folder.path());
  ASSERT_EQ(faces.size(), 4);
  EXPECT_EQ(faces[0].keypoints, kToyShape);
  EXPECT_EQ(faces[0].photograph, faces[1].photograph);
  EXPECT_NE(faces[2].photograph, faces[3].photograph);
  EXPECT_EQ(read_images(folder.path()).size(), 5);

  write_pts("orphan.pts");
  EXPECT_THAT(read_error(folder.path()), HasSubstr("orphan.pts: 0 images"));
}

TEST_F(ReadFaces, FindsTheImagesOfCvatsExportAndChecksTheirSize) {
  write_image("images/default/a.pgm");
  const auto export_at = [&](int side) {
    return folder.write("annotations/person_keypoints_default.json",
                        fmt::format(R"({{"categories":[{{"id":1,"keypoints":["nose_tip"]}}],
          "images":[{{"id":1,"file_name":"a.pgm","width":{0},"height":{0}}}],
          "annotations":[{{"image_id":1,"category_id":1,"keypoints":[40,40,2]}}]}})",
                                    side));
  };
  EXPECT_THAT(names_of(read_faces(export_at(96))), ElementsAre("a.pgm"));
  EXPECT_THAT(read_error(export_at(48)), HasSubstr("labelled at 48x48, but the image is 96x96"));
}

TEST_F(ReadFaces, TakeMoreLabelsByFileUnderOtherNames) {
  for (const std::string name : {"set/a", "set/b"}) {
    write_image(name + ".pgm");
    write_pts(name + ".pts");
  }
  FaceSet faces = read_faces(folder / "set");
  const fs::path more = folder.write(
      "more.csv",
      "file,0_x,0_y,1_x,1_y,2_x,2_y\nset/b.pgm,47,58,48,94,66,39\nelse.pgm,1,2,3,4,5,6");
  EXPECT_THAT(add_labels(faces, more, {{"nose_tip", "0"}, {"landmark_8", "1"}}), ElementsAre(1));
  EXPECT_EQ(faces[0].keypoints, kToyShape);
  EXPECT_EQ(faces[1].keypoints[kLeftEyeCenter], kToyShape[kLeftEyeCenter]);
  EXPECT_EQ(faces[1].keypoints[kNoseTip], (Point{47, 58}));
  EXPECT_EQ(faces[1].landmarks.at(30), (Point{47, 58}));
  EXPECT_EQ(faces[1].landmarks.at(8), (Point{48, 94}));

  const auto error_with = [&](const ColumnNames& names) {
    return error_of([&] { add_labels(faces, more, names); });
  };
  EXPECT_THAT(error_with({{"chin", "1"}}), HasSubstr("\"chin\" names no point"));
  EXPECT_THAT(error_with({{"left_pupil", "0"}, {"right_pupil", "2"}}), HasSubstr("swapped"));
  faces.pop_back();
  EXPECT_THAT(error_with({{"nose_tip", "0"}}), HasSubstr("names no image of the set"));
}

TEST(ResearchData, ReadsWhole) {
  const fs::path data = FRECKLE_DATA_DIR;
  if (data.empty()) GTEST_SKIP() << "FRECKLE_DATA_DIR is not set";
  EXPECT_EQ(read_faces(data / "kaggle/partial.csv").size(), 4909);
  EXPECT_EQ(read_faces(data / "face21/test.csv").size(), 269);
  EXPECT_EQ(read_faces(data / "300w/hard").size(), 135);
  EXPECT_EQ(read_faces(data / "youtube/train.csv").size(), 3462);
  EXPECT_EQ(read_faces(data / "checks/pose/faces.csv").size(), 979);
  EXPECT_EQ(read_images(data / "no-face/test").size(), 310);
}

// A hundred faces, from photographs that hold one to three.
FaceSet family_album() {
  FaceSet faces;
  for (int i = 0; i < 100; ++i) {
    faces.push_back({std::to_string(i), std::to_string(i < 60 ? i / 3 : i)});
  }
  return faces;
}

std::vector<std::string> held_out(FaceSet faces, double share, int seed) {
  return names_of(split_off(faces, share, seed));
}

TEST(SplitOff, TakesItsShareAndKeepsPhotographsTogether) {
  FaceSet kept = family_album();
  const FaceSet taken = split_off(kept, 0.2, 1);
  EXPECT_EQ(taken.size(), 20);
  EXPECT_EQ(kept.size(), 80);
  std::set<std::string> photographs;
  for (const LabelledFace& face : taken) photographs.insert(face.photograph);
  for (const LabelledFace& face : kept) EXPECT_FALSE(photographs.contains(face.photograph));
}

TEST(SplitOff, DependsOnTheSeedAndNotOnTheOrder) {
  const FaceSet faces = family_album();
  EXPECT_NE(held_out(faces, 0.2, 1), held_out(faces, 0.2, 2));
  EXPECT_THAT(held_out({faces.rbegin(), faces.rend()}, 0.2, 1),
              testing::UnorderedElementsAreArray(held_out(faces, 0.2, 1)));
  EXPECT_THROW(held_out(faces, 1.5, 1), Error);
}

// A change here would move validation faces into the training sets of models already made.
TEST(SplitOff, IsTheSameEverywhere) { EXPECT_EQ(stable_hash("freckle", 1), 0x8506b9c057669baaU); }

TEST(AtomicFile, ReplacesAFileThroughALinkAndLeavesNothingElse) {
  const ScratchFolder folder;
  io::write_atomically(folder / "new/file", "old");
  fs::create_symlink("file", folder / "new/link");
  io::write_atomically(folder / "new/link", "new");
  EXPECT_EQ(folder.read("new/file"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "new"), {}), 2);
  EXPECT_THAT(error_of([&] { io::write_atomically(folder / "new", ""); }),
              HasSubstr("not an ordinary file"));
}

// Past this limit a write fails, or SIGXFSZ kills the process in the middle of it.
void write_past_size_limit(const fs::path& file) {
  const rlimit no_core{0, 0};
  const rlimit size{4096, 4096};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &size);
  io::write_atomically(file, std::string(100000, 'x'));
}

TEST(AtomicFileDeathTest, KeepsTheLastGoodFileWhenKilled) {
  const ScratchFolder folder;
  EXPECT_EXIT(write_past_size_limit(folder.write("file", "good")), testing::KilledBySignal(SIGXFSZ),
              "");
  EXPECT_EQ(folder.read("file"), "good");
}

TEST(AtomicFileDeathTest, KeepsTheLastGoodFileWhenThereIsNoRoom) {
  const ScratchFolder folder;
  const auto write_and_report = [file = folder.write("file", "good")] {
    std::signal(SIGXFSZ, SIG_IGN);
    std::cerr << error_of([&] { write_past_size_limit(file); });
    std::_Exit(0);
  };
  EXPECT_EXIT(write_and_report(), testing::ExitedWithCode(0), "file: cannot write it");
  EXPECT_EQ(folder.read("file"), "good");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace freckle::train
