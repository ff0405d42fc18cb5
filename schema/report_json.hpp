// Reports as JSON text. Reading validates: what it accepts is what report.schema.json accepts.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

inline constexpr std::size_t kMaxReportBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMaxNameLength = 256;    // in characters: names, versions and list items
inline constexpr std::size_t kMaxTextLength = 16384;  // in characters: details and property values
inline constexpr std::size_t kMaxDevices = 64;
inline constexpr std::size_t kMaxItems = 1024;  // in any other list or map

class InvalidReport : public std::runtime_error {
 public:
  InvalidReport(std::string field, const std::string& cause)
      : std::runtime_error(field.empty() ? cause : field + ": " + cause), field_(std::move(field)) {}

  // Where the fault is, as in `devices[0].results[2].value`; empty for the document as a whole.
  const std::string& field() const { return field_; }

 private:
  std::string field_;
};

enum class Layout { compact, indented };

// For a Report, or for a Device, Result or Sustained on its own. Throws InvalidReport.
template <class Part = Report>
Part read_json(std::string_view text);
// For the same parts, and for Properties.
template <class Part>
Part from_json(const nlohmann::json& json);

// For a Report, Device, Result, Sustained or Property.
template <class Part>
nlohmann::json to_json(const Part& part);

// Invalid UTF-8 becomes U+FFFD.
template <class Part>
std::string write_json(const Part& part, Layout layout = Layout::compact);

}  // namespace gpucensus
