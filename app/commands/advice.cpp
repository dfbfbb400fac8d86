#include "app/commands/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <utility>

#include "app/commands/output_files.h"
#include "io/images/image_file.h"

namespace freckle::app {
namespace {

bool is_url(const std::string& name) { return name.find("://") != std::string::npos; }

// Levenshtein's.
int edit_distance(const std::string& a, const std::string& b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : a) {
    int diagonal = row[0]++;
    for (std::size_t i = 0; i < b.size(); ++i) {
      const int replaced = diagonal + (std::tolower(c) == b[i] ? 0 : 1);
      diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

std::string likely_command(const std::string& word, const std::vector<std::string>& commands) {
  constexpr int kMostSlips = 2;
  const auto distance = [&](const std::string& command) { return edit_distance(word, command); };
  const std::string nearest = std::ranges::min(commands, {}, distance);
  if (distance(nearest) <= kMostSlips) return "`freckle " + nearest + '`';
  if (word == "fit" || word == "eval" || word == "train") return "`freckle-train`";
  if (word.ends_with(".frk")) return suggestion("info", word);
  std::error_code ignored;
  if (io::has_image_extension(word) || std::filesystem::is_directory(word, ignored)) {
    return suggestion("predict", word);
  }
  if (looks_like_video(word) || std::filesystem::exists(word, ignored)) {
    return suggestion("track", word);
  }
  return "`freckle --help`";
}

}  // namespace

std::string advice_on_command(const std::string& word, const std::vector<std::string>& commands) {
  return fmt::format("did you mean {}? The commands are {}", likely_command(word, commands),
                     fmt::join(commands, ", "));
}

bool looks_like_video(const std::string& name) {
  constexpr std::array kEndings = {".webm", ".y4m", ".m4v", ".mpg", ".mpeg", ".wmv",
                                   ".flv",  ".3gp", ".ts",  ".mts", ".ogv",  ".h264"};
  return name == "demo" || name == "0" || name == "pi" || name.starts_with("/dev/video") ||
         is_url(name) || kind_by_ending(name) == FileKind::kVideo ||
         std::ranges::any_of(kEndings, [&](const char* end) { return has_ending(name, end); });
}

std::string suggestion(const std::string& command, const std::string& name) {
  std::string word;
  for (const unsigned char c : name) {
    const bool is_plain = std::isalnum(c) != 0 || c > 127 || c == '.' || c == '/' || c == '-';
    if (!is_plain && c != '_') word += '\\';
    word += static_cast<char>(c);
  }
  // A URL may hold a password, and messages end up in logs.
  return fmt::format("`freckle {} {}`", command, is_url(name) ? "URL" : word);
}

}  // namespace freckle::app
