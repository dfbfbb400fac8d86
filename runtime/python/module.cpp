// The Python interface. Keep freckle/_native.pyi in step with it.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "array_view.h"
#include "freckle/freckle.h"

namespace freckle::python {
namespace {

namespace py = pybind11;
using FormatName = std::optional<std::string_view>;

// Uses an object without the GIL. Two Python threads that share it take turns.
template <class T>
class Unlocked {
 public:
  explicit Unlocked(T object) : object_(std::move(object)) {}

  template <class Action>
  auto use(Action action) {
    const py::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return action(object_);
  }

 private:
  T object_;
  std::mutex mutex_;
};

Model or_built_in(const std::optional<Model>& model) { return model ? *model : Model::built_in(); }

py::array_t<float> keypoints_of(const Face& face) {
  static_assert(sizeof(Shape) == sizeof(float[kKeypointCount][2]));
  return py::array_t<float>({kKeypointCount, 2}, &face.keypoints[0].x);
}

std::optional<py::array_t<float>> expected_error_of(const Face& face) {
  if (!face.expected_error) return std::nullopt;
  return py::array_t<float>(kKeypointCount, face.expected_error->data());
}

void bind_face(py::module_& module) {
  py::class_<HeadPose>(module, "HeadPose", "Angles in degrees, position in centimetres.")
      .def_readonly("yaw", &HeadPose::yaw)
      .def_readonly("pitch", &HeadPose::pitch)
      .def_readonly("roll", &HeadPose::roll)
      .def_readonly("x", &HeadPose::x)
      .def_readonly("y", &HeadPose::y)
      .def_readonly("z", &HeadPose::z)
      .def("__repr__", [](const HeadPose& pose) {
        return py::str(
                   "HeadPose(yaw={:.1f}, pitch={:.1f}, roll={:.1f}, x={:.1f}, y={:.1f}, z={:.1f})")
            .format(pose.yaw, pose.pitch, pose.roll, pose.x, pose.y, pose.z);
      });
  py::class_<Face>(module, "Face", "What the model cannot give is None.")
      .def_readonly("id", &Face::id, "Kept for as long as the tracker follows the face.")
      .def_property_readonly("keypoints", keypoints_of, "Pixels (x, y), in KEYPOINT_NAMES' order.")
      .def_readonly("score", &Face::score, "The probability that this is a face.")
      .def_property_readonly("expected_error", expected_error_of, "Pixels, for each keypoint.")
      .def_readonly("pose", &Face::pose)
      .def("__repr__", [](const Face& face) {
        const Point centre = centroid(face.keypoints);
        return py::str("<Face {} at ({:.1f}, {:.1f})>").format(face.id, centre.x, centre.y);
      });
}

void bind_model(py::module_& module) {
  py::class_<Model>(module, "Model", "A .frk file, or the built-in model. Threads may share it.")
      .def(py::init([](const std::optional<std::filesystem::path>& path) {
             return path ? Model::load(*path) : Model::built_in();
           }),
           py::arg("path") = py::none())
      .def_property_readonly("name", [](const Model& model) { return model.spec().name; })
      .def_property_readonly("credits", [](const Model& model) { return model.spec().credits; })
      .def_property_readonly("kernel_path",
                             [](const Model& model) { return name_of(model.kernel_path()); });
}

void bind_tracker(py::module_& module) {
  using Self = Unlocked<Tracker>;
  const auto create = [](const std::optional<Model>& model, int max_faces, bool smooth,
                         float min_face_size, float field_of_view) {
    return std::make_unique<Self>(Tracker(or_built_in(model), {.max_faces = max_faces,
                                                               .smooth = smooth,
                                                               .min_face_size = min_face_size,
                                                               .field_of_view = field_of_view}));
  };
  const auto track = [](Self& self, py::array frame, double time, FormatName format) {
    const ImageView view = view_of(frame, format);
    return self.use([&](Tracker& tracker) {
      const auto faces = tracker.track(view, time);
      return std::vector(faces.begin(), faces.end());
    });
  };
  const TrackerOptions defaults;
  py::class_<Self>(module, "Tracker", "Follows faces through a video.")
      .def(py::init(create), py::arg("model") = py::none(), py::kw_only(),
           py::arg("max_faces") = defaults.max_faces, py::arg("smooth") = defaults.smooth,
           py::arg("min_face_size") = defaults.min_face_size,
           py::arg("field_of_view") = defaults.field_of_view)
      .def("track", track, py::arg("frame"), py::arg("time"), py::arg("format") = py::none(),
           "The faces in a frame captured at `time` seconds, by rising id.")
      .def(
          "reset", [](Self& self) { self.use([](Tracker& tracker) { tracker.reset(); }); },
          "Forgets every face, as after a cut.");
}

void bind_predictor(py::module_& module) {
  using Self = Unlocked<Predictor>;
  const auto create = [](const std::optional<Model>& model, float min_face_width) {
    return std::make_unique<Self>(Predictor(or_built_in(model), {min_face_width}));
  };
  const auto find = [](Self& self, py::array image, FormatName format) {
    const ImageView view = view_of(image, format);
    return self.use([&](Predictor& predictor) { return predictor.find(view); });
  };
  py::class_<Self>(module, "Predictor", "Finds faces in still images.")
      .def(py::init(create), py::arg("model") = py::none(), py::kw_only(),
           py::arg("min_face_width") = PredictorOptions{}.min_face_width)
      .def("find", find, py::arg("image"), py::arg("format") = py::none(),
           "Every face, largest first.");
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  module.attr("__version__") = FRECKLE_VERSION;
  module.attr("KEYPOINT_NAMES") = py::tuple(py::cast(kKeypointNames));
  py::register_exception<Error>(module, "Error", PyExc_ValueError);
  bind_face(module);
  bind_model(module);
  bind_tracker(module);
  bind_predictor(module);
}

}  // namespace freckle::python
