// The geometry of the charts. The templates draw them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "schema/report.hpp"
#include "server/catalog/distribution.hpp"

namespace gpucensus::pages {

// How many devices have each figure, on a logarithmic scale with the slowest at the left: the paths
// `others` and `own` (the device's bar, at full height), in a box 160 wide and 24 high.
nlohmann::json histogram(const catalog::Distribution& all, double figure, Unit unit);

// A sustained run: the points `rate` and `temperature` (empty when none was read) in a box 100 by 100,
// whose edges stand for zero, `top_rate`, `top_temperature` and `seconds`.
nlohmann::json curve(const Sustained& run);

}  // namespace gpucensus::pages
