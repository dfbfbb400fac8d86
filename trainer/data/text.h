// What the readers of text files share: getting the text, its lines, words and numbers, and errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace freckle::train {

inline constexpr std::uint64_t kMaxTextBytes = std::uint64_t{4} << 30;

// A line of a file, or the whole file if `line` is 0.
struct Place {
  std::string_view file;
  int line = 0;

  // Throws Error.
  [[noreturn]] void fail(std::string_view cause) const;
};

// A file's contents. For a .zip file, those of the one CSV file in it.
std::string read_text(const std::filesystem::path& file);

// Drops a byte-order mark. Throws Error for UTF-16 and for binary data.
std::string_view plain_text(std::string_view bytes, std::string_view file);

// Removes the first line from `text`, and returns it with its LF, CR or CRLF.
std::string_view take_line(std::string_view& text);

// Removes the first word from `text`, and returns it. Empty when no word is left.
std::string_view take_word(std::string_view& text);

std::string_view trimmed(std::string_view text);

// Lower-case letters and digits alone, so that "Nose Tip X" matches "nose_tip_x".
std::string simplified(std::string_view name);

// In lower case, without the dot.
std::string extension_of(const std::filesystem::path& file);

// In quotes, shortened and without control characters, for a message.
std::string cited(std::string_view text);

// Empty unless all of `text` is one finite number, with a point as its decimal mark.
std::optional<float> parse_number(std::string_view text);

// Empty unless all of `text` is one whole number from 0 up.
std::optional<int> parse_count(std::string_view text);

}  // namespace freckle::train
