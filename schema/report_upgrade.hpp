// Gives a report of an earlier format the typed fields of the present one.
#pragma once

#include "schema/report.hpp"

namespace gpucensus {

// The report keeps its `format`, which tells which probe made it, and is written back in that format.
void upgrade(Report& report);

}  // namespace gpucensus
