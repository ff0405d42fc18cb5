// The few text operations that naming devices and drivers needs. Letter case is ASCII's.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "schema/text.hpp"

namespace gpucensus::naming {

using gpucensus::lower;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }

inline std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

// Ignores case.
inline bool begins(std::string_view text, std::string_view part) {
  return equal_ignoring_case(text.substr(0, part.size()), part);
}

// The word that follows `marker`, or nothing.
inline std::string_view word_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find(' '));
}

// Without trade marks, control characters or padding.
inline std::string tidy(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::size_t blank = is_ascii(text[0]) && text[0] <= ' ' ? 1 : 0;
    if (text[0] == '(') blank = begins(text, "(TM)") ? 4 : begins(text, "(R)") ? 3 : 0;
    if (blank == 0) result += text[0];
    if (blank != 0 && !result.empty() && result.back() != ' ') result += ' ';
    text.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

}  // namespace gpucensus::naming
