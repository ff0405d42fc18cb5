// Cleans and splits text, and reads numbers from it.
#include "schema/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

namespace gpucensus {

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

bool fits_mask(std::string_view text, std::string_view mask) {
  return std::ranges::equal(text, mask, [](char c, char m) {
    if (m == '9') return is_digit(c);
    return m == 'x' ? is_digit(c) || (c >= 'a' && c <= 'f') : c == m;
  });
}

std::string_view word_after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find(' '));
}

std::string tidy(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::size_t blank = is_ascii(text[0]) && text[0] <= ' ' ? 1 : 0;
    if (text[0] == '(')
      blank = starts_ignoring_case(text, "(TM)") ? 4 : starts_ignoring_case(text, "(R)") ? 3 : 0;
    if (blank == 0) result += text[0];
    if (blank != 0 && !result.empty() && result.back() != ' ') result += ' ';
    text.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

std::string shortened(std::string_view text, std::size_t size_bytes) {
  if (text.size() <= size_bytes) return std::string(text);
  while (size_bytes > 0 && (text[size_bytes] & 0xC0) == 0x80) --size_bytes;
  return std::string(text.substr(0, size_bytes)) + "…";
}

std::string short_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (const auto piece = trim(text.substr(start, end - start)); !piece.empty()) pieces.push_back(piece);
    start = end + 1;
  }
  return pieces;
}

std::optional<double> parse_decimal(std::string_view text) {
  // Android's C++ library has no from_chars for floating point.
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (text.find_first_not_of("0123456789+-.eE") != text.npos || !(stream >> value) || !stream.eof())
    return {};
  return value;
}

std::optional<std::uint64_t> parse_integer(std::string_view text) {
  const bool hex = text.starts_with("0x");
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto result = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) return {};
  return value;
}

std::vector<std::uint64_t> integers_in(std::string_view text) {
  std::vector<std::uint64_t> numbers;
  for (std::size_t start = text.find_first_of(kDigits); start != text.npos;) {
    const std::size_t end = text.find_first_not_of(kDigits, start);
    const auto number = parse_integer(text.substr(start, end - start));
    if (!number) return {};
    numbers.push_back(*number);
    start = text.find_first_of(kDigits, end);
  }
  return numbers;
}

}  // namespace gpucensus
