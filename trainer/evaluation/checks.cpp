#include "trainer/evaluation/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <random>
#include <set>

#include "freckle/tracker.h"
#include "io/sources/open.h"
#include "trainer/data/csv.h"
#include "trainer/data/parallel.h"
#include "trainer/data/stable_hash.h"
#include "trainer/evaluation/measures.h"
#include "trainer/evaluation/searches.h"

namespace freckle::train {
namespace {

namespace fs = std::filesystem;
using Faces = std::vector<Face>;

constexpr float kProfileDegrees = 60;
constexpr float kPupilTolerance = 0.05F;  // Of the distance between the pupils.

bool has_shut_eyes(const Face& face) {
  return face.expression &&
         ((*face.expression)[kEyeBlinkLeft] + (*face.expression)[kEyeBlinkRight]) / 2 > 0.5F;
}

// A tight crop as a camera would see it in a dark room. Its edge pixels are repeated around it.
GreyImage in_dim_light(const GreyImage& image, std::uint64_t seed) {
  constexpr int kPadding = 48;
  constexpr double kLight = 0.15;
  constexpr double kNoise = 3;
  // Box and Muller's, since std::normal_distribution differs between standard libraries.
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return static_cast<double>((random() >> 11) + 1) * 0x1p-53; };
  GreyImage dim{image.width + 2 * kPadding, image.height + 2 * kPadding};
  for (int y = -kPadding; y < image.height + kPadding; ++y) {
    const std::uint8_t* row = image.view().row(std::clamp(y, 0, image.height - 1));
    for (int x = -kPadding; x < image.width + kPadding; ++x) {
      const double radius = kNoise * std::sqrt(-2 * std::log(uniform()));
      const double luma = kLight * row[std::clamp(x, 0, image.width - 1)] +
                          radius * std::cos(2 * std::numbers::pi * uniform());
      dim.pixels.push_back(std::max(0L, std::lround(luma)));
    }
  }
  return dim;
}

class Checker {
 public:
  Checker(const Model& model, const CheckOptions& options)
      : model_(model),
        options_(options),
        search_(model_search(
            model, {.field_of_view = options.field_of_view, .min_score = options.min_score})) {}

  void pose(const fs::path& folder) {
    std::vector<Axes> turns;
    Tally found;
    Tally profiles_found;
    for (const auto& [truth, face] : outcomes_of(folder / "faces.csv")) {
      if (!truth.axes) continue;
      const bool is_found = face && face->pose;
      if (is_found) turns.push_back(turn_between(*truth.axes, axes_of(*face->pose)));
      found.add(is_found);
      const float sine_of_yaw = std::abs(truth.axes->right.z);
      if (sine_of_yaw > std::sin(kProfileDegrees * kRadiansPerDegree)) profiles_found.add(is_found);
    }
    figures_.push_back({"pose_degrees", mean_angle_less_offset(turns), 2,
                        fmt::format("over {} faces", turns.size())});
    add_share("pose_found", found);
    add_share("profiles_found", profiles_found);
  }

  void blinks(const fs::path& folder) {
    if (!gives(kEyeBlinkLeft)) return;
    std::map<std::string, std::vector<FrameRun>> truth = read_blinks(folder / "blinks.csv");
    std::vector<fs::path> clips = visible_files(folder);
    std::erase_if(clips, [](const fs::path& file) { return extension_of(file) == "csv"; });
    std::vector<std::vector<FrameRun>> calls(clips.size());
    for_each_in_parallel(clips.size(), [&](std::size_t i) { calls[i] = blinks_in(clips[i]); });

    EventCounts counts;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      counts.add(calls[i], truth[clips[i].filename().string()]);
    }
    figures_.push_back({"blinks_f1", counts.f1(), 3,
                        fmt::format("{} of {} blinks, and {} false ones", counts.matched,
                                    counts.real, counts.called - counts.matched)});
  }

  void shut_eyes(const fs::path& folder) {
    const std::vector<Faces> images = search_each(search_, read_images(folder));
    add_share("shut_eyes_found", with_a_face(images));
    Tally seen;
    for (const Faces& faces : images) seen.add(!faces.empty() && has_shut_eyes(faces.front()));
    if (gives(kEyeBlinkLeft)) add_share("shut_eyes_seen", seen);
  }

  void pupils(const fs::path& folder) {
    const std::set<std::string> shut = read_shut_eyed(folder / "faces.csv");
    Tally close;
    Tally called_shut;
    for (const auto& [truth, face] : outcomes_of(folder / "faces.csv")) {
      if (shut.contains(truth.name)) continue;
      close.add(face && pupil_error(truth.keypoints, *face) <= kPupilTolerance);
      if (face) called_shut.add(has_shut_eyes(*face));
    }
    add_share(model_.spec().has_pupils() ? "pupils_close" : "eye_centres_close", close);
    if (gives(kEyeBlinkLeft)) add_share("open_eyes_called_shut", called_shut);
  }

  void drivers(const fs::path& folder) {
    Tally found;
    const auto jaws_in = [&](const char* name) {
      std::vector<float> jaws;
      for (const Faces& faces : search_each(search_, read_images(folder / name))) {
        found.add(!faces.empty());
        if (!faces.empty() && gives(kJawOpen)) jaws.push_back((*faces[0].expression)[kJawOpen]);
      }
      return jaws;
    };
    const std::vector<float> yawns = jaws_in("yawn");
    const std::vector<float> others = jaws_in("no_yawn");
    add_share("drivers_found", found);
    if (!gives(kJawOpen)) return;
    figures_.push_back({"yawns_auc", area_under_curve(yawns, others), 4,
                        fmt::format("{} yawns against {} others", yawns.size(), others.size())});
  }

  void masks(const fs::path& folder) {
    add_share("masks_found", with_a_face(search_each(search_, read_images(folder))));
  }

  void groups(const fs::path& folder) {
    std::vector<double> shares;
    for (const fs::path& group : visible_files(folder)) {
      if (!fs::is_directory(group)) continue;
      FaceSet images = read_images(group);
      for_each_in_parallel(images.size(), [&](std::size_t i) {
        images[i].image = std::make_shared<GreyImage>(
            in_dim_light(*images[i].image, stable_hash(images[i].name)));
      });
      add_share(fmt::format("dim_{}_found", group.filename().string()),
                with_a_face(search_each(search_, images)));
      shares.push_back(figures_.back().value);
    }
    if (shares.empty()) Place{folder.string()}.fail("it needs a folder of images for each group");
    const auto [worst, best] = std::ranges::minmax(shares);
    figures_.push_back({"dim_worst_found_percent", worst, 1, "the worst group"});
    figures_.push_back({"dim_gap_points", best - worst, 1, "from the worst group to the best"});
  }

  std::vector<Figure> take() { return std::move(figures_); }

 private:
  static Tally with_a_face(std::span<const Faces> images) {
    Tally tally;
    for (const Faces& faces : images) tally.add(!faces.empty());
    return tally;
  }

  // Of the worse eye, in distances between the pupils, which the set labels as eye centres.
  static float pupil_error(const Shape& truth, const Face& face) {
    const auto [left, right] = face.pupils.value_or(
        Pupils{face.keypoints[kLeftEyeCenter], face.keypoints[kRightEyeCenter]});
    return std::max(length(left - truth[kLeftEyeCenter]), length(right - truth[kRightEyeCenter])) /
           length(truth[kLeftEyeCenter] - truth[kRightEyeCenter]);
  }

  static std::map<std::string, std::vector<FrameRun>> read_blinks(const fs::path& file) {
    const std::string name = file.string();
    const std::string text = read_text(file);
    std::map<std::string, std::vector<FrameRun>> blinks;
    for (CsvReader csv(text, name, "clip"); csv.next_row();) {
      const std::string clip(csv.cell(csv.column("clip")));
      if (!fs::exists(file.parent_path() / clip)) csv.place().fail("there is no clip " + clip);
      blinks[clip].push_back({csv.count("first_frame"), csv.count("last_frame")});
    }
    return blinks;
  }

  static std::set<std::string> read_shut_eyed(const fs::path& file) {
    const std::string name = file.string();
    const std::string text = read_text(file);
    std::set<std::string> names;
    for (CsvReader csv(text, name, "eyes_shut"); csv.next_row();) {
      if (csv.count("eyes_shut") > 0) names.emplace(csv.cell(csv.column("file")));
    }
    return names;
  }

  [[nodiscard]] bool gives(Blendshape shape) const {
    return std::ranges::count(model_.spec().blendshapes(), shape) > 0;
  }

  // Faces are matched by their squares, since a profile's eyes are no distance apart.
  [[nodiscard]] std::vector<Outcome> outcomes_of(const fs::path& labels) const {
    const FaceSet faces = read_faces(labels);
    const std::vector<Faces> seen = search_each(search_, faces);
    const ModelSpec& spec = model_.spec();
    std::vector<Outcome> outcomes;
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const auto match = std::ranges::find_if(seen[i], [&](const Face& face) {
        return same_face(spec.square_of(faces[i].keypoints), spec.square_of(face.keypoints));
      });
      outcomes.push_back({faces[i]});
      if (match != seen[i].end()) outcomes.back().prediction = *match;
    }
    return outcomes;
  }

  [[nodiscard]] std::vector<FrameRun> blinks_in(const fs::path& clip) const {
    const std::unique_ptr<io::Source> source = io::open_source(clip.string());
    Tracker tracker(model_, {.min_score = options_.min_score});
    std::vector<bool> shut;
    while (const std::optional<io::Frame> frame = source->read()) {
      const std::span<const Face> faces = tracker.track(frame->image, frame->time);
      shut.push_back(!faces.empty() && has_shut_eyes(faces.front()));
    }
    return runs_of(shut);
  }

  void add_share(const std::string& name, Tally tally) {
    figures_.push_back({name + "_percent", 100 * tally.sum / tally.count, 1,
                        fmt::format("{:.0f} of {}", tally.sum, tally.count)});
  }

  const Model& model_;
  CheckOptions options_;
  FaceSearch search_;
  std::vector<Figure> figures_;
};

struct Check {
  std::string_view folder;
  void (Checker::*run)(const fs::path&);
};

constexpr std::array<Check, 7> kChecks = {{{"pose", &Checker::pose},
                                           {"blinks", &Checker::blinks},
                                           {"shut-eyes", &Checker::shut_eyes},
                                           {"pupils", &Checker::pupils},
                                           {"drivers", &Checker::drivers},
                                           {"masks", &Checker::masks},
                                           {"groups", &Checker::groups}}};

}  // namespace

std::vector<Figure> run_checks(const Model& model, const fs::path& folder,
                               const CheckOptions& options) {
  const std::string own_name = (fs::absolute(folder) / "").parent_path().filename().string();
  Checker checker(model, options);
  std::string names;
  bool ran = false;
  for (const Check& check : kChecks) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", check.folder);
    const fs::path place = own_name == check.folder ? folder : folder / check.folder;
    if (!fs::is_directory(place)) continue;
    (checker.*check.run)(place);
    ran = true;
  }
  if (!ran) Place{folder.string()}.fail("it neither is nor holds a check's folder: " + names);
  return checker.take();
}

}  // namespace freckle::train
