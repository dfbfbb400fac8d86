#include "freckle/c_api.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conversions.h"
#include "freckle/freckle.h"
#include "status.h"

namespace {

using freckle::c::from_c;
using freckle::c::guarded;
using freckle::c::required;
using freckle::c::to_c;

// The names view string literals, so each ends in a null.
const char* name_at(std::span<const std::string_view> names, int32_t index) {
  return index >= 0 && index < std::ssize(names) ? names[index].data() : nullptr;
}

// The faces of the last image, which the caller borrows.
struct Results {
  std::vector<FreckleFace> faces;
  std::vector<FreckleFaceDetails> details;

  [[nodiscard]] const FreckleFaceDetails* details_at(size_t index) const {
    return index < details.size() ? &details[index] : nullptr;
  }
};

// Lends the faces that `find` gives. `owner` is a tracker or a predictor.
template <class Owner, class Find>
FreckleStatus lend_faces(Owner* owner, const char* name, const FreckleFace** faces, size_t* count,
                         Find find) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    required(count, "count") = 0;
    required(faces, "faces") = nullptr;
    Results& results = required(owner, name).results;
    results.faces.clear();
    results.details.clear();
    for (const freckle::Face& face : find()) {
      results.faces.push_back(results.details.emplace_back(to_c(face)).face);
    }
    *faces = results.faces.data();
    *count = results.faces.size();
  });
}

}  // namespace

struct FreckleModel {
  freckle::Model model;
};

struct FreckleTracker {
  FreckleTracker(const freckle::Model& model, const freckle::TrackerOptions& options)
      : model(model), options(options), tracker(model, options) {}

  freckle::Model model;
  freckle::TrackerOptions options;
  freckle::Tracker tracker;
  Results results;
};

struct FrecklePredictor {
  FrecklePredictor(const freckle::Model& model, const freckle::PredictorOptions& options)
      : predictor(model, options) {}

  freckle::Predictor predictor;
  Results results;
};

namespace {

template <class Load>
FreckleStatus create_model(FreckleModel** model, Load load) {
  return guarded(FRECKLE_BAD_MODEL, [&] {
    required(model, "model") = nullptr;
    *model = new FreckleModel{load()};
  });
}

// Makes a tracker or a predictor, and tells a bad model from bad options.
template <class Made, class Options>
FreckleStatus create(const FreckleModel* model, const Options& options, Made** made,
                     const char* name) {
  std::optional<freckle::Model> chosen;
  const FreckleStatus status = guarded(FRECKLE_BAD_MODEL, [&] {
    required(made, name) = nullptr;
    chosen = model ? model->model : freckle::Model::built_in();
    if (!chosen->spec().finder) throw freckle::Error("this model has no face finder");
  });
  if (status != FRECKLE_OK) return status;
  return guarded(FRECKLE_BAD_ARGUMENT, [&] { *made = new Made(*chosen, from_c(options)); });
}

template <class Value>
FreckleStatus set_option(FreckleTracker* tracker, Value freckle::TrackerOptions::*option,
                         Value value) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    freckle::TrackerOptions options = required(tracker, "tracker").options;
    options.*option = value;
    tracker->tracker = freckle::Tracker(tracker->model, options);
    tracker->options = options;
  });
}

}  // namespace

const char* freckle_version() { return FRECKLE_VERSION; }

const char* freckle_last_error() { return freckle::c::last_error.data(); }

const char* freckle_keypoint_name(int32_t index) { return name_at(freckle::kKeypointNames, index); }

const char* freckle_blendshape_name(int32_t index) {
  return name_at(freckle::kBlendshapeNames, index);
}

int32_t freckle_blendshape_index(const char* name) {
  const auto& names = freckle::kBlendshapeNames;
  const auto index = std::find(names.begin(), names.end(), name ? name : "") - names.begin();
  return index < std::ssize(names) ? static_cast<int32_t>(index) : -1;
}

FreckleStatus freckle_model_load(const char* path, FreckleModel** model) {
  return create_model(model, [&] {
    // Windows would read plain characters in its local code page.
    const std::string_view name = &required(path, "path");
    return freckle::Model::load(std::u8string(name.begin(), name.end()));
  });
}

FreckleStatus freckle_model_parse(const void* bytes, size_t size, FreckleModel** model) {
  return create_model(model, [&] {
    const std::byte* first = &required(static_cast<const std::byte*>(bytes), "bytes");
    return freckle::Model(freckle::parse_model({first, size}));
  });
}

FreckleStatus freckle_model_built_in(FreckleModel** model) {
  return create_model(model, [] { return freckle::Model::built_in(); });
}

const char* freckle_model_name(const FreckleModel* model) {
  return model ? model->model.spec().name.c_str() : nullptr;
}

const char* freckle_model_credits(const FreckleModel* model) {
  return model ? model->model.spec().credits.c_str() : nullptr;
}

const char* freckle_model_kernel_path(const FreckleModel* model) {
  return model ? name_of(model->model.kernel_path()).data() : nullptr;
}

void freckle_model_free(FreckleModel* model) { delete model; }

FreckleOptions freckle_default_options() { return to_c(freckle::TrackerOptions{}); }

FreckleStatus freckle_tracker_create(const FreckleModel* model, const FreckleOptions* options,
                                     FreckleTracker** tracker) {
  return create(model, options ? *options : freckle_default_options(), tracker, "tracker");
}

FreckleStatus freckle_tracker_set_min_score(FreckleTracker* tracker, float score) {
  return set_option(tracker, &freckle::TrackerOptions::min_score, freckle::c::unless_nan(score));
}

FreckleStatus freckle_tracker_set_smoothing_strength(FreckleTracker* tracker, float strength) {
  return set_option(tracker, &freckle::TrackerOptions::smoothing_strength, strength);
}

FreckleStatus freckle_track(FreckleTracker* tracker, const FreckleImage* frame, double time,
                            const FreckleFace** faces, size_t* count) {
  return lend_faces(tracker, "tracker", faces, count,
                    [&] { return tracker->tracker.track(from_c(required(frame, "frame")), time); });
}

const FreckleFaceDetails* freckle_tracker_details(const FreckleTracker* tracker, size_t index) {
  return tracker ? tracker->results.details_at(index) : nullptr;
}

FreckleStatus freckle_tracker_recentre(FreckleTracker* tracker) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] { required(tracker, "tracker").tracker.recentre(); });
}

FreckleStatus freckle_tracker_reset(FreckleTracker* tracker) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] { required(tracker, "tracker").tracker.reset(); });
}

void freckle_tracker_free(FreckleTracker* tracker) { delete tracker; }

FrecklePredictorOptions freckle_default_predictor_options() {
  return to_c(freckle::PredictorOptions{});
}

FreckleStatus freckle_predictor_create(const FreckleModel* model,
                                       const FrecklePredictorOptions* options,
                                       FrecklePredictor** predictor) {
  return create(model, options ? *options : freckle_default_predictor_options(), predictor,
                "predictor");
}

FreckleStatus freckle_find(FrecklePredictor* predictor, const FreckleImage* image,
                           const FreckleFace** faces, size_t* count) {
  return lend_faces(predictor, "predictor", faces, count,
                    [&] { return predictor->predictor.find(from_c(required(image, "image"))); });
}

const FreckleFaceDetails* freckle_predictor_details(const FrecklePredictor* predictor,
                                                    size_t index) {
  return predictor ? predictor->results.details_at(index) : nullptr;
}

void freckle_predictor_free(FrecklePredictor* predictor) { delete predictor; }
