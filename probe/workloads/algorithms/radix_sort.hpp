// Sorting any keys.
#pragma once

#include "probe/measure/plan.hpp"

namespace gpucensus {

Problem sort_problem(Workbench& bench, const std::vector<std::uint32_t>& keys);

}  // namespace gpucensus
