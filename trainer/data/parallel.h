// A loop on all of OpenMP's threads whose body may throw.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>

namespace freckle::train {

// Calls `work(i)` for each i below `count`. Throws what a plain loop would have thrown.
template <class Work>
void for_each_in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      if (i < first_failed) work(i);
    } catch (...) {
#pragma omp critical(freckle_first_failure)
      if (i < first_failed) {
        first_failed = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace freckle::train
