// NumPy arrays as images.
#pragma once

#include <optional>

#include "freckle/c_api.h"
#include "object.h"

namespace freckle::python {

struct ArrayView {
  Owned owner;  // Keeps the pixels alive.
  FreckleImage image{};
  int channels = 1;
};

// Views `array` in place, unless its pixels are out of order (frame[:, ::-1]): then it views a
// copy. A null `format` is the default for the array's shape. Empty, with an error set, on failure.
std::optional<ArrayView> view_of(PyObject* array, const char* format);

}  // namespace freckle::python
