#include "io/os/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <optional>

#include "io/os/clock.h"

namespace freckle::io {
namespace {

constexpr std::size_t kErrorTailLength = 400;
constexpr std::chrono::milliseconds kErrorDrainPeriod{100};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(describe_errno());
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

// In a process group of its own, so that Ctrl-C reaches only its parent; and with the default
// SIGPIPE, so that it ends even if its parent is killed.
std::optional<pid_t> spawn(char* const* argv, const Descriptor& output, const Descriptor& errors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.number(), STDERR_FILENO);

  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int error = ::posix_spawnp(&id, argv[0], &files, &attributes, argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error == 0 ? std::optional(id) : std::nullopt;
}

}  // namespace

std::unique_ptr<ChildProcess> ChildProcess::start(std::vector<std::string> arguments) {
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  Pipe output;
  Pipe errors;
  const std::optional<pid_t> id = spawn(argv.data(), output.writer, errors.writer);
  if (!id) return nullptr;
  return std::make_unique<ChildProcess>(*id, std::move(output.reader), std::move(errors.reader));
}

ChildProcess::ChildProcess(pid_t id, Descriptor output, Descriptor errors)
    : id_(id), output_(std::move(output)), errors_(std::move(errors)) {}

ChildProcess::~ChildProcess() {
  kill();
  TEMP_FAILURE_RETRY(::waitpid(id_, nullptr, 0));
}

void ChildProcess::kill() const { ::kill(-id_, SIGKILL); }

std::size_t ChildProcess::read(std::span<std::uint8_t> bytes, double patience) {
  const std::size_t count = output_.fill(bytes, [&] {
    for (const double start = steady_seconds(); steady_seconds() - start < patience;) {
      if (output_.is_ready_within(kErrorDrainPeriod)) return true;
      drain_errors();
    }
    return false;
  });
  drain_errors();
  return count;
}

// A full pipe would block the child.
void ChildProcess::drain_errors() {
  std::array<std::uint8_t, 4096> text{};
  while (const std::size_t count =
             errors_.fill(text, [&] { return errors_.is_ready_within({}); })) {
    error_tail_.append(text.begin(), text.begin() + count);
    error_tail_.erase(0, error_tail_.size() - std::min(error_tail_.size(), kErrorTailLength));
  }
}

std::string ChildProcess::last_words() const {
  const std::string text = error_tail_.substr(0, error_tail_.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace freckle::io
