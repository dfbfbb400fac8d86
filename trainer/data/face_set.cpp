#include "trainer/data/face_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "freckle/error.h"
#include "io/images/image_file.h"
#include "trainer/data/labels.h"
#include "trainer/data/stable_hash.h"
#include "trainer/data/text.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;
using SharedImage = std::shared_ptr<const GreyImage>;

bool is_image(const fs::path& file) {
  constexpr std::array<std::string_view, 9> kExtensions = {"jpg", "jpeg", "png",  "bmp", "pgm",
                                                           "ppm", "tif",  "tiff", "webp"};
  return std::ranges::find(kExtensions, extension_of(file)) != kExtensions.end();
}

fs::path path_of(std::string image_file) {
  std::ranges::replace(image_file, '\\', '/');  // As written on Windows.
  return fs::path(image_file).lexically_normal();
}

fs::path full_path(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file)); }

// 300-W names the faces of one photograph helen_100591971_1, helen_100591971_2 and so on, and
// dlib's copy of it adds helen_100591971_1_mirror.
std::string photograph_of(const fs::path& image_file) {
  std::string name = (image_file.parent_path() / image_file.stem()).generic_string();
  if (name.ends_with("_mirror")) name.erase(name.rfind('_'));
  const std::size_t cut = name.rfind('_');
  const bool counts_faces = cut != std::string::npos && cut > 0 && name.size() - cut <= 3 &&
                            parse_count(name.substr(cut + 1)) &&
                            std::isdigit(static_cast<unsigned char>(name[cut - 1])) != 0;
  return counts_faces ? name.substr(0, cut) : name;
}

// Labels in other units, or for an image of another size, would otherwise train without a word.
void check_labels_fit(const Shape& keypoints, const GreyImage& image, const Place& place) {
  const Placement whole = Placement::whole(image.width, image.height);
  const auto reach = [&](Point point) {
    const CropPoint in_image = whole.to_crop(point);
    return std::max(std::abs(in_image.x), std::abs(in_image.y));
  };
  std::vector<Point> points;
  for (int k = 0; k < kKeypointCount; ++k) {
    const Point point = keypoints[k];
    if (!is_labelled(point)) continue;
    if (!(reach(point) <= 3)) {
      place.fail(fmt::format("{} is at ({}, {}), far outside its {}x{} image", kKeypointNames[k],
                             point.x, point.y, image.width, image.height));
    }
    points.push_back(point);
  }
  if (points.size() < 2) return;
  if (std::ranges::all_of(points, [&](Point p) { return reach(p) > 1; })) {
    place.fail(fmt::format("every point is outside the {}x{} image", image.width, image.height));
  }
  if (std::ranges::all_of(points, [&](Point p) { return length(p - points.front()) < 1; })) {
    place.fail("the points all lie within one pixel; give them in pixels, not shares of the image");
  }
}

// One face may be labelled badly, but most of a set is only mirrored by another convention.
void check_left_is_the_subjects(const FaceSet& faces, const Place& place) {
  const auto mirrored = std::ranges::count_if(faces, [](const LabelledFace& face) {
    const Point eye = face.keypoints[kRightEyeCenter];
    return cross(face.keypoints[kLeftEyeCenter] - eye,
                 face.keypoints[kMouthCenterBottomLip] - eye) < 0;
  });
  if (2 * mirrored > std::ssize(faces)) {
    place.fail(fmt::format(
        "{} of {} faces have left and right swapped; left is the subject's left, which is on the "
        "right of an upright picture, and y grows downwards",
        mirrored, faces.size()));
  }
}

// Joins labels to their images, and reads each image once.
class FaceSetBuilder {
 public:
  explicit FaceSetBuilder(fs::path folder) : folder_(std::move(folder)) {}

  void add(Label label, std::string_view label_file) {
    const Place place{label_file, label.line};
    LabelledFace face = label.image_file.empty() ? face_holding(std::move(label.image), label.line)
                                                 : face_in(label.image_file, place);
    check_labels_fit(label.keypoints, *face.image, place);
    label.apply_to(face);
    faces_.push_back(std::move(face));
  }

  FaceSet take() { return std::move(faces_); }

 private:
  struct KnownImage {
    SharedImage image;
    int face_count = 0;
  };

  // Kaggle repeats some images, and the copies must not end up on both sides of a split.
  static LabelledFace face_holding(GreyImage image, int line) {
    return {fmt::format("line {}", line),
            fmt::format("{:016x}", hash_bytes<std::uint8_t>(image.pixels)),
            std::make_shared<GreyImage>(std::move(image))};
  }

  LabelledFace face_in(std::string image_file, const Place& place) {
    const fs::path file = path_of(std::move(image_file));
    KnownImage& known = images_[file];
    try {
      if (!known.image) known.image = std::make_shared<GreyImage>(io::read_image(folder_ / file));
    } catch (const Error& error) {
      place.fail(error.what());
    }
    std::string name = file.generic_string();
    if (++known.face_count > 1) name += fmt::format(" (face {})", known.face_count);
    return {.name = name,
            .photograph = photograph_of(file),
            .image = known.image,
            .file = full_path(folder_ / file)};
  }

  fs::path folder_;
  std::map<fs::path, KnownImage> images_;
  FaceSet faces_;
};

FaceSet read_pts_folder(const fs::path& folder) {
  const std::vector<fs::path> files = visible_files(folder);
  std::multimap<fs::path, fs::path> images;
  for (const fs::path& file : files) {
    if (is_image(file)) images.emplace(file.stem(), file.filename());
  }

  FaceSetBuilder builder(folder);
  for (const fs::path& file : files) {
    if (extension_of(file) != "pts") continue;
    const std::string name = file.string();
    if (const std::size_t count = images.count(file.stem()); count != 1) {
      Place{name}.fail(fmt::format("{} images beside it share its name; it needs one", count));
    }
    Label label = parse_pts_labels(read_text(file), name);
    label.image_file = images.find(file.stem())->second.string();
    builder.add(std::move(label), name);
  }
  return builder.take();
}

FaceSet read_label_file(const fs::path& file) {
  const std::string name = file.string();
  const std::string extension = extension_of(file);
  if (extension == "pts") Place{name}.fail("name the folder that holds the .pts files");
  const auto parse = extension == "xml" ? parse_xml_labels : parse_csv_labels;
  std::vector<Label> labels = parse(read_text(file), name);

  FaceSetBuilder builder(file.parent_path());
  for (Label& label : labels) builder.add(std::move(label), name);
  return builder.take();
}

}  // namespace

std::vector<fs::path> visible_files(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
  }
  if (error) Place{folder.string()}.fail("cannot read the folder: " + error.message());
  std::ranges::sort(files);
  return files;
}

bool is_fully_labelled(const LabelledFace& face) {
  return std::ranges::all_of(face.keypoints, is_labelled);
}

FaceSet read_faces(const fs::path& path) {
  std::error_code unreadable;  // Reading it as a file then says why.
  const bool is_folder = fs::is_directory(path, unreadable);
  FaceSet faces = is_folder ? read_pts_folder(path) : read_label_file(path);
  if (faces.empty()) {
    Place{path.string()}.fail(is_folder
                                  ? "the folder has no .pts files; for CSV or XML, name the file"
                                  : "it lists no faces");
  }
  check_left_is_the_subjects(faces, {path.string()});
  return faces;
}

FaceSet read_training_faces(const fs::path& path) { return read_faces(path); }

std::vector<std::size_t> add_labels(FaceSet& faces, const fs::path& csv,
                                    const ColumnNames& columns) {
  std::multimap<fs::path, std::size_t> by_file;
  for (std::size_t i = 0; i < faces.size(); ++i) by_file.emplace(faces[i].file, i);

  const std::string name = csv.string();
  std::vector<std::size_t> changed;
  for (const Label& label : parse_added_labels(read_text(csv), name, columns)) {
    const fs::path file = full_path(csv.parent_path() / path_of(label.image_file));
    if (by_file.count(file) > 1) {
      Place{name, label.line}.fail("the image has several labelled faces; the row could mean any");
    }
    if (const auto match = by_file.find(file); match != by_file.end()) {
      label.apply_to(faces[match->second]);
      changed.push_back(match->second);
    }
  }
  if (changed.empty()) {
    Place{name}.fail("it names no image of the set; its paths start from its own folder");
  }
  return changed;
}

FaceSet read_images(const fs::path& folder) {
  FaceSet faces;
  for (const fs::path& file : visible_files(folder)) {
    if (!is_image(file)) continue;
    faces.push_back({.name = file.filename().string(),
                     .photograph = photograph_of(file.filename()),
                     .image = std::make_shared<GreyImage>(io::read_image(file)),
                     .file = full_path(file)});
  }
  if (faces.empty()) Place{folder.string()}.fail("the folder has no images");
  return faces;
}

}  // namespace freckle::train
