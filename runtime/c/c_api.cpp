#include "freckle/c_api.h"

#include <array>
#include <cstdio>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "freckle/freckle.h"

struct FreckleModel {
  freckle::Model model;
};

struct FreckleTracker {
  freckle::Tracker tracker;
  std::vector<FreckleFace> faces;
};

namespace {

using freckle::PixelFormat;

static_assert(FRECKLE_KEYPOINT_COUNT == freckle::kKeypointCount);

// In the order of the C constants, which may never change.
constexpr std::array kFormats = {PixelFormat::kGrey, PixelFormat::kBgr,  PixelFormat::kRgb,
                                 PixelFormat::kBgra, PixelFormat::kRgba, PixelFormat::kYuyv,
                                 PixelFormat::kNv12};

// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error;

FreckleStatus report(FreckleStatus status, const std::exception& error) {
  std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  return status;
}

// No exception may unwind into C. `refusal` is what a freckle::Error means for this action.
template <class Action>
FreckleStatus guarded(FreckleStatus refusal, Action action) {
  try {
    action();
    return FRECKLE_OK;
  } catch (const freckle::Error& error) {
    return report(refusal, error);
  } catch (const std::invalid_argument& error) {
    return report(FRECKLE_BAD_ARGUMENT, error);
  } catch (const std::bad_alloc& error) {
    return report(FRECKLE_OUT_OF_MEMORY, error);
  } catch (const std::exception& error) {
    return report(FRECKLE_INTERNAL_ERROR, error);
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is null");
  return *pointer;
}

freckle::ImageView from_c(const FreckleImage& image) {
  if (image.format < 0 || image.format >= std::ssize(kFormats)) {
    throw std::invalid_argument("unknown pixel format " + std::to_string(image.format));
  }
  return {image.data, image.width, image.height, image.stride, kFormats[image.format]};
}

freckle::TrackerOptions from_c(const FreckleOptions& options) {
  return {.max_faces = options.max_faces,
          .smooth = options.smooth != 0,
          .min_face_size = options.min_face_size,
          .field_of_view = options.field_of_view};
}

FreckleFace to_c(const freckle::Face& face) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const auto pose = face.pose.value_or(freckle::HeadPose{kNan, kNan, kNan, kNan, kNan, kNan});
  FreckleFace out{.id = face.id,
                  .score = face.score.value_or(kNan),
                  .yaw = pose.yaw,
                  .pitch = pose.pitch,
                  .roll = pose.roll,
                  .x = pose.x,
                  .y = pose.y,
                  .z = pose.z};
  for (int k = 0; k < freckle::kKeypointCount; ++k) {
    out.keypoints[k][0] = face.keypoints[k].x;
    out.keypoints[k][1] = face.keypoints[k].y;
    out.expected_error[k] = face.expected_error ? (*face.expected_error)[k] : kNan;
  }
  return out;
}

}  // namespace

const char* freckle_last_error() { return last_error.data(); }

const char* freckle_keypoint_name(int32_t index) {
  // The names view string literals, so each ends in a null.
  const bool exists = index >= 0 && index < freckle::kKeypointCount;
  return exists ? freckle::kKeypointNames[index].data() : nullptr;
}

FreckleOptions freckle_default_options() {
  const freckle::TrackerOptions options;
  return {options.max_faces, options.smooth, options.min_face_size, options.field_of_view};
}

FreckleStatus freckle_model_load(const char* path, FreckleModel** model) {
  return guarded(FRECKLE_BAD_MODEL, [&] {
    required(model, "model") = nullptr;
    *model = new FreckleModel{freckle::Model::load(&required(path, "path"))};
  });
}

void freckle_model_free(FreckleModel* model) { delete model; }

FreckleStatus freckle_tracker_create(const FreckleModel* model, const FreckleOptions* options,
                                     FreckleTracker** tracker) {
  std::optional<freckle::Model> chosen;
  std::unique_ptr<freckle::Finder> finder;
  const FreckleStatus status = guarded(FRECKLE_BAD_MODEL, [&] {
    required(tracker, "tracker") = nullptr;
    chosen = model ? model->model : freckle::Model::built_in();
    finder = freckle::make_finder(*chosen);
  });
  if (status != FRECKLE_OK) return status;
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    const auto settings = options ? from_c(*options) : freckle::TrackerOptions{};
    *tracker = new FreckleTracker{freckle::Tracker(*chosen, settings, std::move(finder))};
  });
}

FreckleStatus freckle_track(FreckleTracker* tracker, const FreckleImage* frame, double time,
                            const FreckleFace** faces, size_t* count) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] {
    required(count, "count") = 0;
    required(faces, "faces") = nullptr;
    required(tracker, "tracker").faces.clear();
    for (const auto& face : tracker->tracker.track(from_c(required(frame, "frame")), time)) {
      tracker->faces.push_back(to_c(face));
    }
    *faces = tracker->faces.data();
    *count = tracker->faces.size();
  });
}

FreckleStatus freckle_tracker_reset(FreckleTracker* tracker) {
  return guarded(FRECKLE_BAD_ARGUMENT, [&] { required(tracker, "tracker").tracker.reset(); });
}

void freckle_tracker_free(FreckleTracker* tracker) { delete tracker; }
