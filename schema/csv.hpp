// Cells of CSV that a spreadsheet shows as text.
#pragma once

#include "schema/text.hpp"

namespace gpucensus {

// The cell stays on one line, and nothing in it is taken for a formula.
inline std::string csv_cell(std::string_view text) {
  const std::string_view first = trim(text).substr(0, 1);
  std::string cell = !first.empty() && contains("=+-@", first) ? "'" : "";
  for (const char c : text) {
    if (c == '"') cell += c;
    cell += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace gpucensus
