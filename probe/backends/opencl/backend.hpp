// The OpenCL back end.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/shared_library.hpp"

namespace gpucensus::opencl {

// Takes an ICD loader or a vendor's library. Each device starts out as `blank`. Throws DriverUnavailable if
// it yields no device.
std::unique_ptr<Backend> load(const SymbolLookup& lookup, const Device& blank = {});

}  // namespace gpucensus::opencl
