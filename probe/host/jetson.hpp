// A Jetson's module, power mode and release. Its driver gives every module of a family the same name.
#pragma once

#include <string>
#include <string_view>

#include "probe/host/root.hpp"

namespace gpucensus {

// From the device tree's `compatible`. Empty for a module that is not known.
std::string jetson_module(std::string_view compatible);

// The name of the mode that nvpmodel has set, such as MAXN or 15W.
std::string jetson_power_mode(const Root& root);

// The release of Linux for Tegra, such as 35.4.1. Empty on any other machine.
std::string jetson_release(const Root& root);

}  // namespace gpucensus
