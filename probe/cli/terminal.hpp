// Text for a person: safe to print, aligned, and coloured only on a terminal.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "schema/display.hpp"

namespace gpucensus {

// Control characters become spaces and other unsafe bytes '?', so that a driver's text cannot steer a
// terminal.
std::string printable(std::string_view text);

// Whether the stream is a terminal that takes escape codes.
bool is_terminal(std::FILE* stream);

enum class Style { plain, bold, dim, good, bad, caution };

class Palette {
 public:
  Palette() = default;
  // Colours on a terminal, unless NO_COLOR is set.
  explicit Palette(std::FILE* stream);

  // Also makes the text printable.
  std::string operator()(std::string_view text, Style style = Style::plain) const;

 private:
  bool coloured_ = false;
};

struct Cell {
  std::string text;
  Style style = Style::plain;
  bool right = false;
};
using Row = std::vector<Cell>;

// Columns two spaces apart. The last cell of a row runs on freely, unless it is aligned right.
std::string format_table(const std::vector<Row>& rows, const Palette& palette,
                         std::string_view indent = "  ");

// Writes a command's result to standard output. Throws if it cannot be written.
void print(std::string_view text);

// Writes an error or a notice to standard error. It may have several lines.
void print_error(std::string_view message);

}  // namespace gpucensus
