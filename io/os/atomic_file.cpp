#include "io/os/atomic_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "freckle/error.h"

namespace freckle::io {
namespace {

namespace fs = std::filesystem;

void write_to_disk(const fs::path& file, std::span<const std::byte> bytes) {
  const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
  const std::unique_ptr<std::FILE, decltype(close)> out(std::fopen(file.c_str(), "wb"), close);
  const bool written =
      out &&
      (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), out.get()) == bytes.size()) &&
      std::fflush(out.get()) == 0 && fsync(fileno(out.get())) == 0;
  if (!written) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void write_atomically(const fs::path& file, std::span<const std::byte> bytes) {
  fs::path partial;
  try {
    // The rename would replace a device or a link, where the user means to write through it.
    if (fs::exists(file) && !fs::is_regular_file(file)) {
      throw Error(fmt::format("{}: cannot write it: it is not an ordinary file", file.string()));
    }
    const fs::path target = fs::weakly_canonical(fs::absolute(file));
    fs::create_directories(target.parent_path());
    partial = fmt::format("{}.{}.partial", target.string(), getpid());
    write_to_disk(partial, bytes);
    fs::rename(partial, target);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw Error(fmt::format("{}: cannot write it: {}", file.string(), error.code().message()));
  }
}

}  // namespace freckle::io
