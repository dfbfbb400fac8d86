#include "array_view.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "freckle/image.h"

namespace freckle::python {
namespace {

// What NumPy's __array_struct__ points to. Buffers joined the stable ABI only in Python 3.11.
struct ArrayInterface {
  int two;
  int dimensions;
  char kind;
  int item_size;
  int flags;
  const Py_ssize_t* shape;
  const Py_ssize_t* strides;
  const std::uint8_t* data;
};

constexpr int kContiguous = 1;  // A flag. The strides of such an array may be anything.

struct NamedFormat {
  std::string_view name;
  int channels;
  int constant;
};

// The first with a given number of channels is the default for it, as OpenCV orders them.
constexpr std::array<NamedFormat, 8> kFormats = {{{"grey", 1, FRECKLE_GREY},
                                                  {"bgr", 3, FRECKLE_BGR},
                                                  {"rgb", 3, FRECKLE_RGB},
                                                  {"bgra", 4, FRECKLE_BGRA},
                                                  {"rgba", 4, FRECKLE_RGBA},
                                                  {"yuyv", 2, FRECKLE_YUYV},
                                                  {"nv12", 1, FRECKLE_NV12},
                                                  {"yuv420", 1, FRECKLE_NV12}}};

template <class... Values>
std::nullopt_t refuse(PyObject* type, const char* message, Values... values) {
  PyErr_Format(type, message, values...);
  return std::nullopt;
}

std::optional<NamedFormat> format_of(Py_ssize_t channels, const char* name) {
  std::string fitting;
  for (const NamedFormat& known : kFormats) {
    if (known.channels != channels) continue;
    if (name == nullptr || name == known.name) return known;
    fitting.append(fitting.empty() ? "" : ", ").append(known.name);
  }
  if (fitting.empty()) {
    return refuse(error_type,
                  "the image has %zd channel(s); its shape must be (height, width, 1 to 4)",
                  channels);
  }
  return refuse(error_type, "the image has %zd channel(s), so its format is one of %s, not '%s'",
                channels, fitting.c_str(), name);
}

}  // namespace

std::optional<ArrayView> view_of(PyObject* array, const char* format_name) {
  static PyObject* const kAttribute = PyUnicode_InternFromString("__array_struct__");
  Owned capsule(PyObject_GetAttr(array, kAttribute));
  if (!capsule) {
    PyErr_Clear();
    return refuse(PyExc_TypeError, "the image must be a NumPy array, not %R", Py_TYPE(array));
  }
  const auto* layout = static_cast<ArrayInterface*>(PyCapsule_GetPointer(capsule.get(), nullptr));
  if (layout == nullptr) return std::nullopt;
  if (layout->kind != 'u' || layout->item_size != 1) {
    const Owned type(PyObject_GetAttrString(array, "dtype"));
    if (!type) return std::nullopt;
    return refuse(PyExc_TypeError, "the image must be of uint8, not %S", type.get());
  }
  if (layout->dimensions != 2 && layout->dimensions != 3) {
    return refuse(error_type,
                  "the image's shape must be (height, width) or (height, width, channels)");
  }
  const auto format = format_of(layout->dimensions == 3 ? layout->shape[2] : 1, format_name);
  if (!format) return std::nullopt;

  Py_ssize_t height = layout->shape[0];
  const Py_ssize_t width = layout->shape[1];
  if (format->constant == FRECKLE_NV12) {
    if (height % 3 != 0) return refuse(error_type, "a planar YUV array has height * 3 / 2 rows");
    height = height / 3 * 2;
  }
  if (width > kMaxImageSide || height > kMaxImageSide) {  // Before a copy could take all memory.
    return refuse(error_type, "the image is %zdx%zd, above the limit of %d pixels a side", width,
                  height, kMaxImageSide);
  }

  const int channels = format->channels;
  const Py_ssize_t row = width * channels;
  const Py_ssize_t* strides = layout->strides;
  const bool is_packed = (layout->flags & kContiguous) != 0;
  const bool in_order = is_packed || (strides[0] >= row && strides[1] == channels &&
                                      (channels == 1 || strides[2] == 1));
  if (!in_order) {
    const Owned copy(PyObject_CallMethod(array, "copy", nullptr));
    return copy ? view_of(copy.get(), format_name) : std::nullopt;
  }
  return ArrayView{
      std::move(capsule),
      {layout->data, static_cast<std::int32_t>(width), static_cast<std::int32_t>(height),
       is_packed ? row : strides[0], format->constant},
      channels};
}

}  // namespace freckle::python
