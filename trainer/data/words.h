// Taking text apart into lines, words and numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace freckle::train {

// Removes the first line from `text`, and returns it with its LF, CR or CRLF.
std::string_view take_line(std::string_view& text);

// Removes the first word from `text`, and returns it. Empty when no word is left.
std::string_view take_word(std::string_view& text);

std::string_view trimmed(std::string_view text);

// Lower-case letters and digits alone, so that "Nose Tip X" matches "nose_tip_x".
std::string simplified(std::string_view name);

// Empty unless all of `text` is one finite number, with a point as its decimal mark.
std::optional<float> parse_number(std::string_view text);

// Empty unless all of `text` is one whole number from 0 up.
std::optional<int> parse_count(std::string_view text);

}  // namespace freckle::train
