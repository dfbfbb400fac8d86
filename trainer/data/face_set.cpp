#include "trainer/data/face_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "freckle/error.h"
#include "io/images/image_file.h"
#include "trainer/data/label_checks.h"
#include "trainer/data/labels.h"
#include "trainer/data/parallel.h"
#include "trainer/data/photographs.h"
#include "trainer/data/stable_hash.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;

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

// Joins labels to their images' files, without reading those.
class SetBuilder {
 public:
  explicit SetBuilder(fs::path folder) : folder_(std::move(folder)) {}

  void add(Label label, std::string_view label_file) {
    LabelledFace face = label.image_file.empty() ? face_holding(std::move(label.image), label.line)
                                                 : face_in(path_of(label.image_file));
    label.apply_to(face);
    set_.rows.push_back({Place{label_file, label.line}.text(), label.width, label.height});
    set_.faces.push_back(std::move(face));
  }

  ListedSet take() { return std::move(set_); }

 private:
  // Kaggle repeats some images, and the copies must not end up on both sides of a split.
  static LabelledFace face_holding(GreyImage image, int line) {
    return {fmt::format("line {}", line),
            fmt::format("{:016x}", hash_bytes<std::uint8_t>(image.pixels)),
            std::make_shared<GreyImage>(std::move(image))};
  }

  LabelledFace face_in(const fs::path& file) {
    std::string name = file.generic_string();
    if (const int count = ++face_counts_[file]; count > 1) name += fmt::format(" (face {})", count);
    return {.name = name, .photograph = photograph_of(file), .file = full_path(folder_ / file)};
  }

  fs::path folder_;
  std::map<fs::path, int> face_counts_;
  ListedSet set_;
};

ListedSet list_pts_folder(const fs::path& folder) {
  const std::vector<fs::path> files = visible_files(folder);
  std::multimap<fs::path, fs::path> images;
  for (const fs::path& file : files) {
    if (io::has_image_extension(file)) images.emplace(file.stem(), file.filename());
  }

  SetBuilder builder(folder);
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

// CVAT puts annotations/person_keypoints_NAME.json beside images/NAME/, or beside images/.
fs::path image_folder_of(const fs::path& labels, const fs::path& first_image) {
  constexpr std::string_view kPrefix = "person_keypoints_";
  const std::string name = labels.stem().string();
  if (name.starts_with(kPrefix)) {
    const fs::path images = labels.parent_path() / ".." / "images";
    for (const fs::path& folder : {images / name.substr(kPrefix.size()), images}) {
      if (fs::exists(folder / first_image)) return folder;
    }
  }
  return labels.parent_path();
}

ListedSet list_label_file(const fs::path& file) {
  const std::string name = file.string();
  std::vector<Label> labels = parse_labels(read_text(file), name);
  if (labels.empty()) return {};
  SetBuilder builder(image_folder_of(file, path_of(labels.front().image_file)));
  for (Label& label : labels) builder.add(std::move(label), name);
  return builder.take();
}

FaceSet read_set(const fs::path& path, Keep keep) {
  std::error_code unreadable;  // Reading it as a file then says why.
  const bool is_folder = fs::is_directory(path, unreadable);
  const std::string name = path.string();
  ListedSet set = is_folder ? list_pts_folder(path) : list_label_file(path);
  if (set.faces.empty()) {
    Place{name}.fail(is_folder ? "the folder has no .pts files; for other labels, name their file"
                               : "it lists no faces");
  }
  check_labels(set, {name});
  load_photographs(set, keep, {name});
  return std::move(set.faces);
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

FaceSet read_faces(const fs::path& path) { return read_set(path, Keep::kWholeImage); }

FaceSet read_training_faces(const fs::path& path) { return read_set(path, Keep::kAroundFace); }

std::vector<std::size_t> add_labels(FaceSet& faces, const fs::path& csv,
                                    const ColumnNames& columns) {
  std::multimap<fs::path, std::size_t> by_file;
  for (std::size_t i = 0; i < faces.size(); ++i) by_file.emplace(faces[i].file, i);

  const std::string name = csv.string();
  std::vector<std::size_t> changed;
  ListedSet result;
  for (const Label& label : parse_added_labels(read_text(csv), name, columns)) {
    const fs::path file = full_path(csv.parent_path() / path_of(label.image_file));
    if (by_file.count(file) > 1) {
      Place{name, label.line}.fail("the image has several labelled faces; the row could mean any");
    }
    if (const auto match = by_file.find(file); match != by_file.end()) {
      label.apply_to(faces[match->second]);
      changed.push_back(match->second);
      result.faces.push_back(faces[match->second]);
      result.rows.push_back({Place{name, label.line}.text()});
    }
  }
  if (changed.empty()) {
    Place{name}.fail("it names no image of the set; its paths start from its own folder");
  }
  check_labels(result, {name});
  return changed;
}

FaceSet read_images(const fs::path& folder) {
  FaceSet faces;
  for (const fs::path& file : visible_files(folder)) {
    if (!io::has_image_extension(file)) continue;
    faces.push_back({.name = file.filename().string(),
                     .photograph = photograph_of(file.filename()),
                     .file = full_path(file)});
  }
  if (faces.empty()) Place{folder.string()}.fail("the folder has no images");
  for_each_in_parallel(faces.size(), [&](std::size_t i) {
    faces[i].image = std::make_shared<GreyImage>(io::read_image(faces[i].file));
  });
  return faces;
}

}  // namespace freckle::train
