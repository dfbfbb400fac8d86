// A program whose output is read through a pipe, and which dies with this object.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "io/os/descriptor.h"

namespace freckle::io {

class ChildProcess {
 public:
  // Finds `arguments[0]` on PATH, and runs it without a shell. Null if it cannot be started.
  static std::unique_ptr<ChildProcess> start(std::vector<std::string> arguments);

  ChildProcess(pid_t id, Descriptor output, Descriptor errors);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Fills `bytes`, or less when the output ends or is silent for `patience` seconds.
  std::size_t read(std::span<std::uint8_t> bytes, double patience);

  // The last line that read() saw on its standard error.
  [[nodiscard]] std::string last_words() const;

  // Ends a read() on another thread.
  void kill() const;

 private:
  void drain_errors();

  pid_t id_;
  Descriptor output_;
  Descriptor errors_;
  std::string error_tail_;
};

}  // namespace freckle::io
