// Runs commands as a user would type them, in a scratch folder, with the real `freckle` on PATH.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace freckle::app {

inline const std::string kPortrait = FRECKLE_SOURCE_DIR "/io/demo/eileen_collins.jpg";

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

// Throws unless every line is whole and valid.
inline std::vector<nlohmann::json> json_lines(const std::string& text) {
  if (!text.empty() && text.back() != '\n') throw std::runtime_error("the last line is cut short");
  std::vector<nlohmann::json> lines;
  for (const std::string& line : split(text, '\n')) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

// Gives a slow machine a minute.
template <class Condition>
bool eventually(Condition condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

// A shell command. It gets SIGTERM, and so do its children, if it outlives this object.
class Process {
 public:
  Process(const std::string& command, const std::filesystem::path& folder) {
    const std::string script = "unset DISPLAY; PATH='" FRECKLE_BIN_DIR "':$PATH; " + command;
    id_ = fork();
    setpgid(id_, id_);
    if (id_ != 0) return;
    std::signal(SIGPIPE, SIG_DFL);
    if (chdir(folder.c_str()) == 0) execlp("bash", "bash", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ <= 0) return;
    kill(-id_, SIGTERM);
    wait();
  }

  void send(int signal) const { kill(id_, signal); }

  // The exit status, or minus the signal that ended it.
  int wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  }

 private:
  pid_t id_;
};

class InShell : public ::testing::Test {
 protected:
  Process start(const std::string& command) {
    return {"exec </dev/null >stdout 2>stderr; " + command, folder.path()};
  }
  int run(const std::string& command) { return start(command).wait(); }

  [[nodiscard]] std::string out() const { return folder.read("stdout"); }
  [[nodiscard]] std::string err() const { return folder.read("stderr"); }

  [[nodiscard]] std::size_t line_count(const std::string& file) const {
    return split(folder.read(file), '\n').size();
  }

  ScratchFolder folder;
};

}  // namespace freckle::app
