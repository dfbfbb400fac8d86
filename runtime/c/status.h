// Exceptions, as the C interface's statuses and messages.
#pragma once

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include "freckle/c_api.h"
#include "freckle/error.h"

namespace freckle::c {

// Of a fixed size, so that running out of memory can be reported too.
inline thread_local std::array<char, 1024> last_error;

inline FreckleStatus report(FreckleStatus status, const std::exception& error) {
  std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  return status;
}

// No exception may unwind into C. `refusal` is what an Error means for this action.
template <class Action>
FreckleStatus guarded(FreckleStatus refusal, Action action) {
  try {
    action();
    return FRECKLE_OK;
  } catch (const Error& error) {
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

}  // namespace freckle::c
