// Small operations on ASCII text, none of which depends on the locale.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

inline constexpr std::string_view kSpaces = " \t\r\n";
inline constexpr std::string_view kDigits = "0123456789";

constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }

std::string lower_case(std::string_view text);

constexpr std::string_view trim(std::string_view text, std::string_view unwanted = kSpaces) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// As Windows PowerShell's `>` writes it.
constexpr bool is_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

constexpr bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

constexpr bool starts_ignoring_case(std::string_view text, std::string_view part) {
  return equal_ignoring_case(text.substr(0, part.size()), part);
}

// In `mask`, 9 stands for a digit and x for a lower-case hexadecimal one.
bool fits_mask(std::string_view text, std::string_view mask);

// The word that follows `marker`, or nothing.
std::string_view word_after(std::string_view text, std::string_view marker);

// Without trade marks, control characters or padding.
std::string tidy(std::string_view text);

// Cuts a longer text between two characters, and ends it with an ellipsis.
std::string shortened(std::string_view text, std::size_t size_bytes);

// Sixteen hexadecimal digits that tell texts apart in an id. They are no defence against a forger.
std::string short_hash(std::string_view text);

// The trimmed pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// The whole text as a finite decimal number, as in `0.7` or `2e9`.
std::optional<double> parse_decimal(std::string_view text);

// The whole text as an unsigned integer, in decimal or after `0x` in hexadecimal.
std::optional<std::uint64_t> parse_integer(std::string_view text);

// Every run of digits: "1D=(64), 2" gives 1, 64 and 2. Empty if one is too large.
std::vector<std::uint64_t> integers_in(std::string_view text);

}  // namespace gpucensus
