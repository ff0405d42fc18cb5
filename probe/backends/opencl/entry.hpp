// The ways into an OpenCL library: the ICD loader, a driver's dispatch table, its exports, or a Pixel's shim.
#pragma once

#include <CL/cl.h>

#include "probe/backends/driver.hpp"

namespace gpucensus::opencl {

struct Entry {
  SymbolLookup lookup;
  bool registered;  // whether an application that links the ICD loader gets this driver
};

// Changes the process's environment so that only this driver is reached. Throws DriverUnavailable.
Entry enter(const Driver& driver, const LibraryPlace& place);

// Takes what clGetPlatformIDs gave, and throws DriverUnavailable unless it found a platform.
void require_platform(cl_int code, cl_uint count);

}  // namespace gpucensus::opencl
