#include "trainer/data/words.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace freckle::train {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const std::size_t end = std::ranges::find_if(text, ends_line) - text.begin();
  const std::string_view line = text.substr(0, end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

std::string_view take_word(std::string_view& text) {
  const auto first = std::ranges::find_if_not(text, is_space);
  const auto last = std::find_if(first, text.end(), is_space);
  text = {last, text.end()};
  return {first, last};
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string simplified(std::string_view name) {
  std::string simple;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) simple += static_cast<char>(std::tolower(c));
  }
  return simple;
}

std::optional<float> parse_number(std::string_view text) {
  // Not from_chars, which Apple's libc++ has only for integers.
  const std::string terminated(text);
  char* stop = nullptr;
  const float number = std::strtof(terminated.c_str(), &stop);
  const bool is_whole = !text.empty() && stop == terminated.c_str() + text.size();
  return is_whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<int> parse_count(std::string_view text) {
  int count = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  return error == std::errc() && stop == end && count >= 0 ? std::optional(count) : std::nullopt;
}

}  // namespace freckle::train
