// Two reports side by side, as text for a person.
#pragma once

#include "probe/cli/terminal.hpp"
#include "schema/report.hpp"

namespace gpucensus {

std::string format_comparison(const Report& a, const Report& b, const Palette& palette);

}  // namespace gpucensus
