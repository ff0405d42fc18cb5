// The ways into an OpenCL library: the ICD loader, a driver's dispatch table, its exports, or a Pixel's shim.
#pragma once

#include "probe/backends/driver.hpp"

namespace gpucensus::opencl {

struct Entry {
  SymbolLookup lookup;
  bool registered;  // whether an application that links the ICD loader gets this driver
};

// Reaches this driver and no other, for which it changes the process's environment. Throws
// DriverUnavailable.
Entry enter(const Driver& driver, const LibraryPlace& place);

}  // namespace gpucensus::opencl
