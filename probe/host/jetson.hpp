// What tells Jetsons apart: their drivers call every module of a family by one name.
#pragma once

#include <string>
#include <string_view>

#include "probe/host/root.hpp"

namespace gpucensus {

// From the device tree's `compatible`. Empty for a module that is not known.
std::string jetson_module(std::string_view compatible);

// The name of the mode that nvpmodel has set, such as MAXN or 15W.
std::string jetson_power_mode(const Root& root);

}  // namespace gpucensus
