// An owned POSIX file descriptor.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "freckle/error.h"

namespace freckle::io {

inline std::string describe_errno(int code = errno) {
  return std::generic_category().message(code);
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  // "-" is standard input. It does not wait for a named pipe's writer.
  static Descriptor open_for_reading(const std::string& path) {
    Descriptor input(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!input.is_open()) throw Error(describe_errno());
    return input;
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] bool is_terminal() const { return ::isatty(number_) != 0; }
  [[nodiscard]] bool is_regular_file() const {
    struct stat status {};
    return ::fstat(number_, &status) == 0 && S_ISREG(status.st_mode);
  }

  // Whether a read would return at once, be it with data, the end or an error.
  [[nodiscard]] bool is_ready_within(std::chrono::milliseconds timeout) const {
    pollfd request{number_, POLLIN, 0};
    return ::poll(&request, 1, static_cast<int>(timeout.count())) > 0;
  }

  // Reads until `bytes` is full, the input ends, or `wait`, which precedes each read, is false.
  template <class Wait>
  std::size_t fill(std::span<std::uint8_t> bytes, Wait wait) const {
    std::size_t done = 0;
    while (done < bytes.size() && wait()) {
      const ssize_t count = ::read(number_, bytes.data() + done, bytes.size() - done);
      if (count == 0) break;
      if (count < 0 && errno != EINTR && errno != EAGAIN) throw Error(describe_errno());
      if (count > 0) done += count;
    }
    return done;
  }

 private:
  int number_;
};

}  // namespace freckle::io
