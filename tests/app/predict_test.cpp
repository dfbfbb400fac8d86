// `freckle predict` on batches of images, in both builds.
#include <gmock/gmock.h>

#include "tests/app/program.h"

namespace freckle::app {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Predict : public InShell {
 protected:
  void add_photo(const std::string& name) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::filesystem::copy(kPortrait, folder / name);
  }
};

TEST_F(Predict, OneBadImageDoesNotStopABatch) {
  folder.write("notes.jpg", "not an image");
  add_photo("=é \"1\".jpg");
  add_photo("z\xff.jpg");
  EXPECT_EQ(run("LC_ALL=C; freckle predict missing.jpg *.jpg --out - --out faces.csv"), 1);
  EXPECT_THAT(err(), HasSubstr("missing.jpg"));
  EXPECT_THAT(err(), HasSubstr("notes.jpg"));
  EXPECT_THAT(err(), EndsWith("freckle: 4 images, 2 faces, 2 failures\n"));
  const auto lines = json_lines(out());
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["file"], "=é \"1\".jpg");
  EXPECT_EQ(lines[1]["file"], "z\uFFFD.jpg");
  EXPECT_TRUE(lines[1]["faces"].at(0).contains("pose"));
  EXPECT_THAT(folder.read("faces.csv"), HasSubstr("\n\"./=é \"\"1\"\".jpg\",1,"));
  EXPECT_THAT(folder.read("faces.csv"), HasSubstr("\n\"z\uFFFD.jpg\",1,"));
}

TEST_F(Predict, OnePictureThatCannotBeWrittenDoesNotStopABatch) {
  const std::string longest_name = std::string(251, 'z') + ".jpg";
  add_photo("photos/" + std::string(250, 'a') + ".heic");  // Its picture's name would be longer.
  add_photo("photos/" + longest_name);
  EXPECT_EQ(run("freckle predict photos --out - --out pictures/"), 1);
  EXPECT_THAT(err(), EndsWith("freckle: 2 images, 2 faces, 1 failure\n"));
  EXPECT_EQ(json_lines(out()).size(), 2);
  EXPECT_FALSE(folder.read("pictures/" + longest_name).empty());
}

TEST_F(Predict, AFolderGivesItsImagesInOrderOnAnyNumberOfThreads) {
  for (const char* name : {"in/c.JPG", "in/a.jpg", "in/b/1.jpeg", "in/._a.jpg"}) add_photo(name);
  folder.write("in/notes.txt", "");
  std::filesystem::create_directory_symlink("..", folder / "in/b/loop");
  ASSERT_EQ(run("freckle predict in --threads 3"), 0) << err();
  EXPECT_EQ(err(), "freckle: 3 images, 3 faces, 0 failures\n");
  const std::string lines = out();
  std::vector<std::string> files;
  for (const nlohmann::json& line : json_lines(lines)) files.push_back(line["file"]);
  EXPECT_THAT(files, ElementsAre("in/a.jpg", "in/b/1.jpeg", "in/c.JPG"));
  ASSERT_EQ(run("freckle predict in/ --threads 1"), 0);
  EXPECT_EQ(out(), lines);
}

TEST_F(Predict, LabelsLeadToTheirImagesFromWhereverTheyAre) {
  add_photo("set/photos/a.jpg");
  ASSERT_EQ(run("mkdir -p far/away; ln -s far/away link; freckle predict set/photos "
                "-o set/faces.csv -o link/faces.csv -o far/faces.xml -o set/faces.coco.json"),
            0)
      << err();
  EXPECT_THAT(folder.read("set/faces.csv"), HasSubstr("\n\"photos/a.jpg\","));
  EXPECT_THAT(folder.read("link/faces.csv"), HasSubstr("\n\"../../set/photos/a.jpg\","));
  EXPECT_THAT(folder.read("far/faces.xml"), HasSubstr("\"../set/photos/a.jpg\""));
  EXPECT_THAT(folder.read("set/faces.coco.json"), HasSubstr("\"photos/a.jpg\""));
}

TEST_F(Predict, WithoutAResultItDestroysNothing) {
  std::filesystem::create_directory(folder / "empty");
  for (const std::string name : {"old.jsonl", "old.csv", "old.xml", "old.coco.json"}) {
    folder.write(name, "kept");
    EXPECT_EQ(run("freckle predict typo.jpg -o " + name), 1);
    EXPECT_EQ(run("freckle predict empty -o " + name), 1);
    EXPECT_THAT(err(), HasSubstr("empty: the folder holds no images"));
    EXPECT_EQ(folder.read(name), "kept");
  }
}

TEST_F(Predict, AWiderLensPutsTheFaceNearer) {
  const auto distance_with = [&](const char* degrees) -> double {
    EXPECT_EQ(run("freckle predict '" + kPortrait + "' --fov " + degrees), 0);
    return json_lines(out()).at(0)["faces"].at(0)["pose"]["z"];
  };
  EXPECT_GT(distance_with("40"), 2 * distance_with("90"));
}

}  // namespace
}  // namespace freckle::app
