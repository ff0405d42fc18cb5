// Reads a driver's strings, and makes them fit for a report.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "schema/text.hpp"

namespace gpucensus {

// Ends at the first NUL, and at `limit` bytes.
inline std::string driver_text(std::string_view bytes, std::size_t limit) {
  return std::string(bytes.substr(0, std::min(bytes.find('\0'), limit)));
}

inline bool tells_of_no_memory(std::string_view text) {
  const auto is_in_text = [&](const char* words) { return contains_ignoring_case(text, words); };
  return std::ranges::any_of(std::array{"out of memory", "bad_alloc", "cannot allocate memory"}, is_in_text);
}

// The part of a compiler's log that says what went wrong.
inline std::string first_error(std::string_view log) {
  constexpr std::size_t kLimit = 400;
  const std::size_t word = log.find("error");
  if (word != std::string_view::npos) {
    log.remove_prefix(log.rfind('\n', word) + 1);
    log = log.substr(0, log.find('\n'));
  }
  return driver_text(log, kLimit);
}

}  // namespace gpucensus
