// The summary fields that a rule can name, and their values in a driver's evidence.
#pragma once

#include <array>
#include <string_view>
#include <variant>

#include "schema/evidence/evidence.hpp"

namespace gpucensus {

// clang-format off
enum class Field {
  api, name, vendor, type, driver, version, compute_units, clock_mhz, memory_bytes, app_loadable,
  sustained_ratio, submitters,
  host_kind, host_maker, host_model, host_soc, host_os, host_os_version, host_arch,
};
constexpr auto names_of(Field) {
  return std::array{
      "api", "name", "vendor", "type", "driver", "version", "compute_units", "clock_mhz", "memory_bytes",
      "app_loadable", "sustained_ratio", "submitters",
      "host.kind", "host.maker", "host.model", "host.soc", "host.os", "host.os_version", "host.arch"};
}
// clang-format on

// An enumerator goes by its name, and monostate is unknown. A view lasts as long as the evidence does.
using FieldValue = std::variant<std::monostate, bool, double, std::string_view>;

// In the report's own words.
FieldValue value_of(Field field, const Evidence& evidence);

// The vendor or the driver's release as the list shows it. It is empty for other fields.
std::string_view listed_spelling(Field field, const Evidence& evidence);

}  // namespace gpucensus
