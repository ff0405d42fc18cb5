// The heading of a fresh report.
#pragma once

#include "schema/report.hpp"

namespace gpucensus {

// With a random id, the present time, and this program as its source.
Report new_report();

}  // namespace gpucensus
