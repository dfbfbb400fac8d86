// Numbers and names as they appear in JSON and CSV.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace freckle::app {

// Decimal places: well below the noise of each quantity.
inline constexpr int kTimeDecimals = 6;
inline constexpr int kScoreDecimals = 3;
inline constexpr int kPixelDecimals = 3;
inline constexpr int kPoseDecimals = 2;

// Appends `value` without trailing zeros ("2.5", "3.0"), or `not_a_number` if it is not finite.
// It works in integers: printf's or fmt's exact rounding would take a fifth of a tracked frame.
template <int Decimals>
void append_number(std::string& text, double value, std::string_view not_a_number = "null") {
  constexpr std::uint64_t kScale = [] {
    std::uint64_t scale = 1;
    for (int i = 0; i < Decimals; ++i) scale *= 10;
    return scale;
  }();
  const double scaled = std::abs(value) * kScale + 0.5;
  if (!(scaled < 1e18)) {
    text += not_a_number;
    return;
  }
  const auto units = static_cast<std::uint64_t>(scaled);
  std::array<char, 32> digits;
  char* end = digits.data();
  if (value < 0 && units > 0) *end++ = '-';
  char* const point = std::to_chars(end, end + 20, units / kScale).ptr;
  // Adding the scale keeps the fraction's leading zeros, behind a 1 that becomes the point.
  end = std::to_chars(point, point + Decimals + 1, kScale + units % kScale).ptr;
  *point = '.';
  while (end > point + 2 && end[-1] == '0') --end;
  text.append(digits.data(), end - digits.data());
}

// In both, bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
std::string csv_file_name(std::string_view path);

}  // namespace freckle::app
