#include "trainer/evaluation/searches.h"

#include <cmath>
#include <memory>
#include <mutex>
#include <utility>

#include "freckle/error.h"
#include "freckle/predictor.h"
#include "freckle/sampler.h"

#ifdef FRECKLE_WITH_DLIB
#include "adapters/dlib_finder.h"
#include "adapters/dlib_landmarks.h"
#endif

namespace freckle::train {
namespace {

// dlib's detector is slow to make and keeps state, so threads take turns with one.
FaceSearch in_turns(FaceSearch search) {
  return
      [search = std::move(search), turn = std::make_shared<std::mutex>()](const ImageView& image) {
        const std::lock_guard lock(*turn);
        return search(image);
      };
}

}  // namespace

#ifdef FRECKLE_WITH_DLIB

namespace {
std::unique_ptr<Finder> stand_in_finder() { return adapters::make_dlib_finder(); }
}  // namespace

FaceSearch dlib_search(const std::filesystem::path& shape_predictor) {
  const auto dlib = std::make_shared<adapters::DlibLandmarks>(shape_predictor);
  return in_turns([dlib](const ImageView& image) {
    std::vector<Face> faces;
    for (const adapters::DlibBox& box : dlib->detect(image)) {
      faces.push_back({.keypoints = dlib->predict(image, box)});
    }
    return faces;
  });
}

#else

namespace {
std::unique_ptr<Finder> stand_in_finder() {
  throw Error("the model has no finder, and this build has no dlib; use --start box");
}
}  // namespace

FaceSearch dlib_search(const std::filesystem::path& /*shape_predictor*/) {
  throw Error("this build has no dlib; install libdlib-dev and build again");
}

#endif

FaceSearch enlarging(FaceSearch search) {
  return [search = std::move(search)](const ImageView& image) {
    const Placement whole = Placement::whole(image.width, image.height);
    GreyImage large{2 * image.width, 2 * image.height};
    std::vector<float> luma(std::size_t{1} * large.width * large.height);
    Sampler().crop(image, whole, large.width, large.height, luma);
    for (const float value : luma) large.pixels.push_back(std::lround(value));

    std::vector<Face> faces = search(large.view());
    for (Face& face : faces) {
      for (Point& point : face.keypoints) {
        point = whole.to_frame(Placement::whole(large.width, large.height).to_crop(point));
      }
    }
    return faces;
  };
}

FaceSearch model_search(const Model& model, const PredictorOptions& options) {
  if (model.spec().finder) {
    return
        [model, options](const ImageView& image) { return Predictor(model, options).find(image); };
  }
  const auto predictor = std::make_shared<Predictor>(model, options, stand_in_finder());
  return in_turns([predictor](const ImageView& image) { return predictor->find(image); });
}

}  // namespace freckle::train
