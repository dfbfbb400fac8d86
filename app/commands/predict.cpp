// `freckle predict`: the faces in still images.
#include "app/commands/commands.h"
#include "app/commands/output_files.h"
#include "app/console/messages.h"
#include "app/console/signals.h"
#include "freckle/error.h"
#include "freckle/head_pose.h"
#include "io/images/image_file.h"

namespace freckle::app {
namespace {

void check_outputs(const PredictSettings& settings) {
  std::vector<std::string> inputs = settings.images;
  inputs.push_back(settings.model.file);
  check_files(settings.files, inputs);
  for (const std::string& path : settings.files) {
    if (kind_of(path) == FileKind::kVideo) {
      throw Error("cannot write " + path + ": only `freckle track` makes videos");
    }
    if (kind_of(path) == FileKind::kPicture && settings.images.size() > 1) {
      throw Error("cannot write " + path + ": a picture shows one image, and there are several");
    }
  }
}

std::optional<GreyImage> read_or_report(const std::string& path) {
  try {
    return io::read_image(path);
  } catch (const Error& error) {
    say(error.what());
  } catch (const std::bad_alloc&) {
    say(path + ": the image does not fit in memory");
  }
  return std::nullopt;
}

std::vector<Face> faces_in(const ImageView& image, Predictor& predictor,
                           const PredictSettings& settings) {
  // A crop has lost its place before the lens, so it gets no pose.
  if (settings.whole_image) {
    return {predictor.predict(image, Placement::whole(image.width, image.height))};
  }
  std::vector<Face> faces = predictor.find(image);
  const Lens lens = Lens::of_frame(image.width, image.height, settings.field_of_view);
  for (Face& face : faces) face.pose = estimate_pose(face.keypoints, lens);
  return faces;
}

}  // namespace

int run_predict(PredictSettings settings) {
  if (settings.files.empty()) settings.files = {"-"};
  check_outputs(settings);
  const Model model = settings.model.load();
  Predictor predictor(model, settings.predictor,
                      settings.whole_image ? nullptr : finder_for(model));
  CsvColumns columns = columns_for(model.spec(), true);
  columns.pose = !settings.whole_image;
  std::vector<std::unique_ptr<Output>> outputs;
  for (const std::string& path : settings.files) outputs.push_back(open_file(path, columns));

  int status = 0;
  for (const std::string& path : settings.images) {
    if (stop_flag()) break;
    const std::optional<GreyImage> image = read_or_report(path);
    if (!image) {
      status = 1;
      continue;
    }
    const std::vector<Face> faces = faces_in(image->view(), predictor, settings);
    for (const auto& output : outputs) output->write({faces, image->width, image->height, path});
  }
  for (const auto& output : outputs) output->finish();
  return status;
}

}  // namespace freckle::app
