// Turns the output of clinfo, deviceQuery or clpeak into a report. docs/import.md lists what is kept.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

inline constexpr std::size_t kMaxImportBytes = std::size_t{2} << 20;

// These tools print no date, and importing a file again must give the same bytes. So this is every
// import's `created`, and it means "unknown".
inline constexpr std::string_view kUnknownDate = "1970-01-01T00:00:00Z";

// The input is of no known format, cut off or past a limit. The message names the cause.
class InvalidImport : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What the person knows about the machine and the file does not say.
struct ImportedHost {
  std::string maker;
  std::string model;
};

// Tells the format by content. The report is valid, has no results, and its id derives from the rest of it.
// Throws InvalidImport.
Report import_report(std::string_view text, const ImportedHost& host = {});

}  // namespace gpucensus
