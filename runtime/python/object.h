// Python's objects and errors, for code that cannot throw: failure is null, with an error set.
#pragma once

#include <Python.h>

#include <memory>

namespace freckle::python {

struct Release {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};

using Owned = std::unique_ptr<PyObject, Release>;

inline PyObject* error_type = nullptr;  // freckle.Error

}  // namespace freckle::python
