// Splitting text and reading numbers from it.
#include "schema/text.hpp"

#include <charconv>
#include <sstream>

namespace gpucensus {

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
