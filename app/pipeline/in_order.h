// Work on several threads, whose results are used in order on the calling one.
#pragma once

#include <atomic>
#include <future>
#include <type_traits>
#include <vector>

namespace freckle::app {

// Each worker has a thread, and is called with numbers below `count`. `use` gets each number and
// its result, until it returns false. What a worker throws is thrown here, in its turn.
template <class Worker, class Use>
void run_in_order(std::size_t count, std::vector<Worker>& workers, Use use) {
  std::vector<std::promise<std::invoke_result_t<Worker&, std::size_t>>> results(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](Worker* worker) {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        results[i].set_value((*worker)(i));
      } catch (...) {
        results[i].set_exception(std::current_exception());
      }
    }
  };
  std::vector<std::future<void>> threads;  // Each waits for its thread as it is destroyed.
  threads.reserve(workers.size());
  try {
    for (Worker& worker : workers) threads.push_back(std::async(std::launch::async, work, &worker));
    for (std::size_t i = 0; i < count && use(i, results[i].get_future().get());) ++i;
    next = count;
  } catch (...) {
    next = count;
    throw;
  }
}

}  // namespace freckle::app
