#include "app/outputs/web/token.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <string_view>

#include "freckle/error.h"
#include "io/os/descriptor.h"

namespace freckle::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLeastLength = 16;
constexpr std::size_t kMostFileBytes = 256;

[[noreturn]] void refuse(const std::string& file, std::string_view cause) {
  throw Error(fmt::format("--token-file {}: {}", file, cause));
}

// It is private from its first moment, which no stream can arrange.
void create_if_missing(const std::string& file) {
  const io::Descriptor out(
      open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!out.is_open() && errno == EEXIST) return;
  if (!out.is_open()) refuse(file, "cannot create it: " + io::describe_errno());
  const std::string line = random_token() + '\n';
  if (write(out.number(), line.data(), line.size()) != std::ssize(line) ||
      fsync(out.number()) != 0) {
    const std::string cause = io::describe_errno();
    unlink(file.c_str());
    refuse(file, "cannot write it: " + cause);
  }
}

bool suits_a_url(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
}

}  // namespace

std::string random_token() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::string kept_token(const std::string& file) {
  create_if_missing(file);
  const fs::file_status status = fs::status(file);
  if (!fs::is_regular_file(status)) refuse(file, "it is not an ordinary file");
  std::ifstream in(file);
  if (!in) refuse(file, "cannot read it: " + io::describe_errno());
  std::string token;
  std::string more;
  if (fs::file_size(file) <= kMostFileBytes) in >> token >> more;
  if (token.size() < kLeastLength || !more.empty() || !std::ranges::all_of(token, suits_a_url)) {
    refuse(file, fmt::format("it must hold only {} or more ASCII letters and digits; name a file "
                             "that does not exist to get a new token",
                             kLeastLength));
  }
  if ((status.permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
    refuse(file, "other users have access to it; chmod 600 it, or delete it to get a new token");
  }
  return token;
}

}  // namespace freckle::app
