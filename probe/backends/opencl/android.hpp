// Where phones keep their OpenCL drivers.
#pragma once

#include "probe/backends/driver.hpp"
#include "probe/host/root.hpp"

namespace gpucensus::opencl {

// One driver for each library name, for this program's ABI. Those that an app may load come first.
std::vector<Driver> android_drivers(const Root& root);

}  // namespace gpucensus::opencl
