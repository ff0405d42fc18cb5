// A report as text for a person.
#pragma once

#include "probe/cli/terminal.hpp"
#include "schema/report.hpp"

namespace gpucensus {

enum class Listing { results, properties };

// Devices are numbered from `first_number`.
std::string format_report(const Report& report, Listing listing, const Palette& palette,
                          std::size_t first_number = 0);

Cell status_cell(Status status);

}  // namespace gpucensus
