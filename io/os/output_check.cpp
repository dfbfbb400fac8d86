#include "io/os/output_check.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <string>

#include "freckle/error.h"
#include "io/os/descriptor.h"

namespace freckle::io {
namespace {

namespace fs = std::filesystem;

// The same for every name of a file, or of the place where one will be. Pipes and devices go by
// their names, since one terminal may well be both read and written.
std::string identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    return S_ISREG(status.st_mode) ? fmt::format("{}:{}", status.st_dev, status.st_ino)
                                   : path.string();
  }
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, error), error);
  return (error ? path : place).string();
}

void check_writable(const fs::path& output) {
  if (output == "/dev/stdout") return;  // It is open already, whoever may open it.
  std::error_code ignored;
  fs::path existing = fs::absolute(output);
  const bool is_new = !fs::exists(existing, ignored);
  while (!fs::exists(existing, ignored)) existing = existing.parent_path();
  const bool is_folder = fs::is_directory(existing, ignored);
  if (is_new == is_folder && access(existing.c_str(), W_OK) == 0) return;
  const int cause = is_new == is_folder ? errno : is_new ? ENOTDIR : EISDIR;
  throw Error(fmt::format("cannot write {}: {}", output.string(), describe_errno(cause)));
}

}  // namespace

void check_outputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::map<std::string, std::string> names;
  for (const fs::path& output : outputs) {
    const auto [other, is_new] = names.emplace(identity_of(output), output.string());
    if (!is_new) {
      throw Error(
          fmt::format("the outputs {} and {} are one file", other->second, output.string()));
    }
  }
  for (const fs::path& input : inputs) {
    if (const auto output = names.find(identity_of(input)); output != names.end()) {
      throw Error(fmt::format("the output {} would overwrite the input {}; choose another name",
                              output->second, input.string()));
    }
  }
  for (const fs::path& output : outputs) check_writable(output);
}

}  // namespace freckle::io
