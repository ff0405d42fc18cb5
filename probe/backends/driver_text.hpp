// Makes a driver's strings fit for a report.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gpucensus {

// Ends at the first NUL, and at `limit` bytes.
inline std::string driver_text(std::string_view bytes, std::size_t limit) {
  return std::string(bytes.substr(0, std::min(bytes.find('\0'), limit)));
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
