// freckle._native: the C interface as plain functions, on which the package builds its classes.
// Keep freckle/_native.pyi in step with it. Models, trackers and predictors are capsules, and a
// face is the bytes of its FreckleFaceDetails.
#include <Python.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "array_view.h"
#include "freckle/c_api.h"
#include "freckle/freckle.h"
#include "object.h"

namespace freckle::python {
namespace {

// Sets Python's error if the call failed.
bool succeeded(FreckleStatus status) {
  if (status == FRECKLE_OK) return true;
  PyObject* type = status == FRECKLE_OUT_OF_MEMORY    ? PyExc_MemoryError
                   : status == FRECKLE_INTERNAL_ERROR ? PyExc_RuntimeError
                                                      : error_type;
  PyErr_Format(type, "%s", freckle_last_error());
  return false;
}

template <class Call>
bool succeeds_without_gil(Call call) {
  PyThreadState* thread = PyEval_SaveThread();
  const FreckleStatus status = call();
  PyEval_RestoreThread(thread);
  return succeeded(status);
}

PyObject* none_if(bool success) { return success ? Py_BuildValue("") : nullptr; }

PyObject* bytes_of(const void* data, std::size_t size) {
  return PyBytes_FromStringAndSize(static_cast<const char*>(data), static_cast<Py_ssize_t>(size));
}

template <class T>
T* unwrap(PyObject* capsule) {
  return static_cast<T*>(PyCapsule_GetPointer(capsule, nullptr));
}

template <auto kFree, class T>
PyObject* wrap(T* object) {
  return PyCapsule_New(object, nullptr, [](PyObject* capsule) { kFree(unwrap<T>(capsule)); });
}

// `details` is freckle_tracker_details or freckle_predictor_details.
template <class Source, class Details>
PyObject* copy_faces(const Source* source, Details details, std::size_t count) {
  Owned faces(PyList_New(static_cast<Py_ssize_t>(count)));
  for (std::size_t i = 0; faces && i < count; ++i) {
    PyObject* face = bytes_of(details(source, i), sizeof(FreckleFaceDetails));
    if (face == nullptr) return nullptr;
    PyList_SetItem(faces.get(), static_cast<Py_ssize_t>(i), face);
  }
  return faces.release();
}

// These two are converters for PyArg_ParseTuple's "O&".
int read_face(PyObject* bytes, FreckleFace* face) {
  const char* data = PyBytes_AsString(bytes);
  if (data == nullptr) return 0;
  std::memcpy(face, data, std::min<std::size_t>(PyBytes_Size(bytes), sizeof *face));
  return 1;
}

int read_pose(PyObject* pose, FreckleFace* face) {
  return PyArg_ParseTuple(pose, "ffffff", &face->yaw, &face->pitch, &face->roll, &face->x, &face->y,
                          &face->z);
}

PyObject* load_model(PyObject* /*module*/, PyObject* arguments) {
  const char* path = nullptr;
  FreckleModel* model = nullptr;
  if (!PyArg_ParseTuple(arguments, "|y", &path) ||
      !succeeded(path ? freckle_model_load(path, &model) : freckle_model_built_in(&model))) {
    return nullptr;
  }
  return wrap<freckle_model_free>(model);
}

PyObject* describe_model(PyObject* /*module*/, PyObject* capsule) {
  const auto* model = unwrap<FreckleModel>(capsule);
  return Py_BuildValue("sss", freckle_model_name(model), freckle_model_credits(model),
                       freckle_model_kernel_path(model));
}

PyObject* create_tracker(PyObject* /*module*/, PyObject* arguments) {
  PyObject* model = nullptr;
  FreckleOptions options{};
  float strength = 0;
  float min_score = 0;
  FreckleTracker* tracker = nullptr;
  if (!PyArg_ParseTuple(arguments, "Oipffff", &model, &options.max_faces, &options.smooth,
                        &options.min_face_size, &options.field_of_view, &strength, &min_score) ||
      !succeeded(freckle_tracker_create(unwrap<FreckleModel>(model), &options, &tracker))) {
    return nullptr;
  }
  Owned capsule(wrap<freckle_tracker_free>(tracker));
  const bool is_ready = succeeded(freckle_tracker_set_smoothing_strength(tracker, strength)) &&
                        succeeded(freckle_tracker_set_min_score(tracker, min_score));
  return is_ready ? capsule.release() : nullptr;
}

PyObject* track(PyObject* /*module*/, PyObject* arguments) {
  PyObject* capsule = nullptr;
  PyObject* array = nullptr;
  double time = 0;
  const char* format = nullptr;
  if (!PyArg_ParseTuple(arguments, "OOdz", &capsule, &array, &time, &format)) return nullptr;
  const auto view = view_of(array, format);
  auto* tracker = unwrap<FreckleTracker>(capsule);
  const FreckleFace* faces = nullptr;
  std::size_t count = 0;
  const auto call = [&] { return freckle_track(tracker, &view->image, time, &faces, &count); };
  if (!view || !succeeds_without_gil(call)) return nullptr;
  return copy_faces(tracker, freckle_tracker_details, count);
}

PyObject* recentre(PyObject* /*module*/, PyObject* capsule) {
  return none_if(succeeded(freckle_tracker_recentre(unwrap<FreckleTracker>(capsule))));
}

PyObject* reset(PyObject* /*module*/, PyObject* capsule) {
  return none_if(succeeded(freckle_tracker_reset(unwrap<FreckleTracker>(capsule))));
}

PyObject* create_predictor(PyObject* /*module*/, PyObject* arguments) {
  PyObject* model = nullptr;
  FrecklePredictorOptions options{};
  FrecklePredictor* predictor = nullptr;
  if (!PyArg_ParseTuple(arguments, "Offf", &model, &options.min_face_width, &options.field_of_view,
                        &options.min_score) ||
      !succeeded(freckle_predictor_create(unwrap<FreckleModel>(model), &options, &predictor))) {
    return nullptr;
  }
  return wrap<freckle_predictor_free>(predictor);
}

PyObject* find(PyObject* /*module*/, PyObject* arguments) {
  PyObject* capsule = nullptr;
  PyObject* array = nullptr;
  const char* format = nullptr;
  if (!PyArg_ParseTuple(arguments, "OOz", &capsule, &array, &format)) return nullptr;
  const auto view = view_of(array, format);
  auto* predictor = unwrap<FrecklePredictor>(capsule);
  const FreckleFace* faces = nullptr;
  std::size_t count = 0;
  const auto call = [&] { return freckle_find(predictor, &view->image, &faces, &count); };
  if (!view || !succeeds_without_gil(call)) return nullptr;
  return copy_faces(predictor, freckle_predictor_details, count);
}

PyObject* matrix_of(PyObject* /*module*/, PyObject* pose) {
  FreckleFace face{};
  float matrix[16];
  if (!read_pose(pose, &face) || !succeeded(freckle_pose_matrix(&face, matrix))) return nullptr;
  return bytes_of(matrix, sizeof matrix);
}

PyObject* project_points(PyObject* /*module*/, PyObject* arguments) {
  FreckleFace face{};
  PyObject* bytes = nullptr;
  int width = 0;
  int height = 0;
  float field_of_view = 0;
  // Not "y#", which fails before Python 3.13 when it is compiled with later headers.
  if (!PyArg_ParseTuple(arguments, "O&Siif", read_pose, &face, &bytes, &width, &height,
                        &field_of_view)) {
    return nullptr;
  }
  const auto* points = reinterpret_cast<const float*>(PyBytes_AsString(bytes));
  const std::size_t count = PyBytes_Size(bytes) / sizeof(float[3]);
  Owned pixels(bytes_of(nullptr, count * sizeof(float[2])));
  if (!pixels) return nullptr;
  auto* out = reinterpret_cast<float*>(PyBytes_AsString(pixels.get()));
  const auto status = freckle_project(&face, width, height, field_of_view, points, count, out);
  return succeeded(status) ? pixels.release() : nullptr;
}

PyObject* crop_face(PyObject* /*module*/, PyObject* arguments) {
  FreckleFace face{};
  PyObject* array = nullptr;
  int side = 0;
  float margin = 0;
  const char* format = nullptr;
  if (!PyArg_ParseTuple(arguments, "O&Oifz", read_face, &face, &array, &side, &margin, &format)) {
    return nullptr;
  }
  const auto view = view_of(array, format);
  if (!view) return nullptr;
  const std::size_t room = std::clamp(side, 1, kMaxCropSide);  // The library refuses other sides.
  const std::size_t size = room * room * (view->channels < 3 ? 1 : view->channels);
  Owned crop(bytes_of(nullptr, size));
  if (!crop) return nullptr;
  auto* out = reinterpret_cast<std::uint8_t*>(PyBytes_AsString(crop.get()));
  const auto call = [&] {
    return freckle_aligned_crop(&face, &view->image, side, margin, out, size);
  };
  return succeeds_without_gil(call) ? crop.release() : nullptr;
}

PyObject* names_of(const char* (*name_at)(std::int32_t), int count) {
  PyObject* names = PyTuple_New(count);
  for (int i = 0; names && i < count; ++i) {
    PyTuple_SetItem(names, i, PyUnicode_FromString(name_at(i)));
  }
  return names;
}

PyObject* default_options() {
  const TrackerOptions tracker;
  return Py_BuildValue("{si sN sf sf sf sf}", "max_faces", tracker.max_faces, "smooth",
                       PyBool_FromLong(tracker.smooth), "min_face_size", tracker.min_face_size,
                       "field_of_view", tracker.field_of_view, "smoothing_strength",
                       tracker.smoothing_strength, "min_face_width",
                       PredictorOptions{}.min_face_width);
}

PyMethodDef functions[] = {{"load_model", load_model, METH_VARARGS},
                           {"describe_model", describe_model, METH_O},
                           {"create_tracker", create_tracker, METH_VARARGS},
                           {"track", track, METH_VARARGS},
                           {"recentre", recentre, METH_O},
                           {"reset", reset, METH_O},
                           {"create_predictor", create_predictor, METH_VARARGS},
                           {"find", find, METH_VARARGS},
                           {"matrix_of", matrix_of, METH_O},
                           {"project_points", project_points, METH_VARARGS},
                           {"crop_face", crop_face, METH_VARARGS},
                           {}};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "freckle._native", nullptr, -1, functions};

PyObject* create_module() {
  Owned module(PyModule_Create(&definition));
  const auto add = [&](const char* name, PyObject* value) {
    return value != nullptr && PyModule_AddObject(module.get(), name, value) == 0;
  };
  error_type = PyErr_NewException("freckle.Error", PyExc_ValueError, nullptr);
  Py_IncRef(error_type);
  const bool is_whole =
      module && add("Error", error_type) &&
      add("__version__", PyUnicode_FromString(freckle_version())) &&
      add("KEYPOINT_NAMES", names_of(freckle_keypoint_name, FRECKLE_KEYPOINT_COUNT)) &&
      add("BLENDSHAPE_NAMES", names_of(freckle_blendshape_name, FRECKLE_BLENDSHAPE_COUNT)) &&
      add("DEFAULTS", default_options());
  return is_whole ? module.release() : nullptr;
}

}  // namespace
}  // namespace freckle::python

// NOLINTNEXTLINE(readability-identifier-naming): Python looks for this name.
PyMODINIT_FUNC PyInit__native() { return freckle::python::create_module(); }
