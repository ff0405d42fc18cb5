// Makes text printable, and lays out tables.
#include "probe/cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace gpucensus {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

std::size_t columns_of(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const std::string_view character = text.substr(at, length);
    const bool whole = character.size() == length && (lead < 0x80 || (lead >= 0xC2 && lead <= 0xF4)) &&
                       std::ranges::all_of(character.substr(1), continues_character);
    // The C1 controls, and the marks that reorder a line (U+202A to U+202E and U+2066 to U+2069).
    const auto between = [&](std::string_view low, std::string_view high) {
      return character >= low && character <= high;
    };
    // NOLINTNEXTLINE(misc-misleading-bidirectional)
    const bool steers = between("\xC2\x80", "\xC2\x9F") || between("\xE2\x80\xAA", "\xE2\x80\xAE") ||
                        between("\xE2\x81\xA6", "\xE2\x81\xA9");
    safe += lead < 0x20 || lead == 0x7F ? " " : !whole || steers ? "?" : character;
    at += whole ? length : 1;
  }
  return safe;
}

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Palette::Palette(std::FILE* stream) {
  const char* refused = std::getenv("NO_COLOR");
  coloured_ = is_terminal(stream) && (refused == nullptr || *refused == '\0');
}

std::string Palette::operator()(std::string_view text, Style style) const {
  constexpr int kCodes[] = {0, 1, 2, 32, 31, 33};
  if (!coloured_ || style == Style::plain || text.empty()) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<int>(style)], printable(text));
}

std::string format_table(const std::vector<Row>& rows, const Palette& palette, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i + 1 < row.size() || row[i].right)
        widths[i] = std::max(widths[i], columns_of(printable(row[i].text)));
    }
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - std::min(widths[i], columns_of(printable(row[i].text))), ' ');
      const std::string text = palette(row[i].text, row[i].style);
      line.append(row[i].right ? gap : text).append(row[i].right ? text : gap).append("  ");
    }
    table.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
  }
  return table;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_error(std::string_view message) {
  std::istringstream lines{std::string(message)};
  std::string text = "gpucensus: ";
  for (std::string line; std::getline(lines, line);) text.append(printable(line)).push_back('\n');
  std::fputs(text.c_str(), stderr);
}

}  // namespace gpucensus
